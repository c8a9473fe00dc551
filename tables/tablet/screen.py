"""What the tablet is drawn from: the page once, and the screen in it after every step."""

from casino.models import Staff
from paigow import cards
from paigow.documents import Json
from paigow.felt import banking, card_entry, dealing, fees, side_bets
from paigow.felt.state import Felt
from tables.live import booked_result
from tables.models import Table
from tables.tablet import client_state, dialogs, names, notices, pay_screen, stake_sheet, usual_bets
from tables.tablet.spots import spots

USUAL_BUY_INS = ("40", "100", "200", "300", "500", "1000")  # dollars


def mark(table: Table, meters_cents: dict[str, int]) -> str:
    """Changes whenever the screen would, so that a poll can be answered without drawing it."""
    meters = "-".join(map(str, meters_cents.values()))
    flags = f"{int(bool(table.called_at))}-{int(table.is_active)}{table.camera}"
    return f"{table.version}-{flags}-{meters}"


def page(table: Table, felt: Felt, dealer: Staff) -> Json:
    """The screen, and the pad's keys, which never move."""
    return screen(table, felt, dealer) | {
        **usual_bets.keys(felt),
        "keys": [(card, cards.NAMES[card]) for card in cards.BY_SUIT],
        "backline": [f"Behind {number}" for number in range(1, felt.rules.backline + 1)],
        "joker": cards.JOKER,
        "has_joker": felt.rules.cards == 7,
        "usual_buy_ins": USUAL_BUY_INS,
        "pit_bosses": dialogs.pit_bosses(),
    }


def screen(table: Table, felt: Felt, dealer: Staff) -> Json:
    relieved = table.dealer_id not in (None, dealer.pk)
    # Only one tablet may give the order to pay.
    meters, payout = (
        booked_result.meters_cents(felt.rules),
        None if relieved else booked_result.payout(felt),
    )
    stops = pay_screen.pay_instructions(payout.result, felt) if payout else []
    named = names.by_card(felt)
    drawn, needs = spots(felt, stops, named), card_entry.needs(felt)
    context = {
        "table": table,
        "felt": felt,
        "rules": felt.rules,
        "mark": mark(table, meters),
        "meters": [(felt.rules.bets[bet].title, cents) for bet, cents in meters.items()],
        "commission": felt.rules.commission_under(felt.bank_seat),
        "house_spot": drawn[0],
        "bank_spot": drawn[felt.bank_seat],
        "seats": drawn[1:],
        "notice": notices.opening(felt),
        "script": client_state.state(table, felt, drawn, needs, named)
        | {"dealer": dealer.username, "relieved": relieved},
    }
    if relieved:
        return context
    if payout:
        sheet = stake_sheet.sections(payout.result, felt)
        context |= {"sheet": sheet, "sheet_is_long": stake_sheet.is_long(sheet)}
        return context | {"payout": payout, "stops": stops, "holds": pay_screen.holds(stops)}
    if felt.stage == "cards":
        return context | {
            "needs": needs,
            "unseen_hands": any(
                not hand.held and hand.declared != "surrender" for hand in felt.live
            ),
            "all_push": card_entry.all_push(felt),
            "pays_envy": any(bet.envy_from_cents for bet in felt.rules.side_bets),
            "losing_unseen": notices.bets_at(side_bets.losing_unseen(felt)),
            "dragon": dealing.dragon_offer(felt),
        }
    offered = banking.offered_seat(felt)
    return context | {
        "offered": offered,
        "standing_stake": offered and banking.standing_stake_cents(felt, offered),
        "to_take": notices.bets_at(side_bets.taken_before_deal(felt)),
        "fees_first": sum(fees.collected_cents(felt).values()),
        "barred": banking.barred(felt),
        "cover": banking.to_cover_cents(felt),
        "house_limit": banking.house_wager_limit_cents(felt),
        "totals": range(1, len(felt.rules.positions) + 1)
        if felt.rules.dice == "generator"
        else range(3, 19),
    }
