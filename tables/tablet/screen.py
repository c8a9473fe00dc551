"""What the tablet is drawn from: the page once, and the screen in it after every step."""

from paigow import cards
from paigow.documents import Json
from tables import standing
from tables.felt import banking, dealing, showing
from tables.felt.state import Felt
from tables.models import Table
from tables.tablet import payscreen, script
from tables.tablet.spots import spots


def mark(table: Table, meter_cents: int | None) -> str:
    """Changes whenever the screen would, so that a poll can be answered without drawing it."""
    return f"{table.version}-{int(bool(table.called_at))}-{int(table.is_active)}-{meter_cents}"


def page(table: Table, felt: Felt) -> Json:
    """The screen, and the pad's keys, which never move."""
    return screen(table, felt) | {
        "keys": [(card, cards.NAMES[card]) for card in cards.BY_SUIT],
        "joker": cards.JOKER,
        "has_joker": felt.rules.cards == 7,
    }


def screen(table: Table, felt: Felt) -> Json:
    meter, payout = standing.meter_cents(felt.rules), standing.payout(felt)
    stops = payscreen.stops(payout.result, felt) if payout else []
    drawn, needs = spots(felt, stops), showing.needs(felt)
    context = {
        "table": table,
        "felt": felt,
        "rules": felt.rules,
        "mark": mark(table, meter),
        "meter": meter,
        "house_spot": drawn[0],
        "bank_spot": drawn[felt.bank_seat],
        "seats": drawn[1:],
        "script": script.state(table, felt, drawn, needs),
    }
    if payout:
        return context | {"payout": payout, "stops": stops}
    if felt.stage == "cards":
        return context | {
            "needs": needs,
            "all_push": showing.all_push(felt),
            "pays_envy": any(bet.envy_from_cents for bet in felt.rules.side_bets),
            "dragon": dealing.dragon_offer(felt),
        }
    return context | {
        "offered": banking.offered_seat(felt),
        "barred": banking.barred(felt),
        "cover": banking.to_cover_cents(felt),
        "house_limit": banking.house_wager_limit_cents(felt),
        "totals": range(1, felt.rules.seats + 2)
        if felt.rules.dice == "generator"
        else range(3, 19),
    }
