"""Everything that the tablet's screen is drawn from."""

from typing import get_args

from casino.models import Role, Staff
from paigow import cards, deal
from paigow.documents import Json
from paigow.houseway import low_size
from paigow.showdown import is_bound, pushes_all
from tables import standing
from tables.felt import banking, dealing, irregularities, moves, showing
from tables.felt.state import Felt
from tables.models import Table
from tables.tablet import payscreen
from tables.tablet.spots import Spot, spots

REMEDIES = {
    "void-round": "Voids the round",
    "void-hand": "Voids that hand",
    "roll-again": "Roll again",
    "play-on": "Play goes on",
}


def mark(table: Table, meter_cents: int | None) -> str:
    """Changes whenever the screen would, so that a poll can be answered without drawing it."""
    return f"{table.version}-{int(bool(table.called_at))}-{int(table.is_active)}-{meter_cents}"


def screen(table: Table, felt: Felt) -> Json:
    rules, meter, payout = felt.rules, standing.meter_cents(felt.rules), standing.payout(felt)
    drawn = spots(felt, standing.shown(felt))
    needs = showing.needs(felt)
    context = {
        "table": table,
        "felt": felt,
        "rules": rules,
        "mark": mark(table, meter),
        "meter": meter,
        "house_spot": drawn[0],
        "bank_spot": drawn[felt.bank_seat],
        "seats": drawn[1:],
        "needs": needs,
        "all_push": bool(felt.bank.held) and pushes_all(felt.bank, rules),
        "script": _for_script(table, felt, drawn, needs),
        # Only a screen with a PIN box reads this.
        "pit_bosses": Staff.objects.filter(role=Role.PIT, is_active=True).exclude(pin=""),
        "reasons": [
            (
                reason,
                reason.replace("-", " ").capitalize(),
                REMEDIES[irregularities.remedy_for(reason, rules)],
            )
            for reason in get_args(moves.Reason)
        ],
    }
    if felt.stage in ("bets", "dice"):
        context |= _betting(felt)
    if queue := dealing.dragon_queue(felt):
        least, most = deal.dragon_limits(felt.hands[queue[0]].wager_cents, rules)
        context["dragon"] = {"seat": queue[0], "least": least, "most": most}
    if payout:
        context |= {"payout": payout, "stops": payscreen.stops(payout.result, felt)}
        for hand in payout.result.hands:
            drawn[hand.seat].outcome = hand.outcome
    return context


def pad(felt: Felt) -> Json:
    """The keys, ace to two in a row for each suit. They never move."""
    rows = [[cards.card_of(rank, suit) for rank in range(14, 1, -1)] for suit in range(4)]
    keys = [(card, cards.NAMES[card]) for row in rows for card in row]
    return {"keys": keys, "joker": cards.JOKER, "has_joker": felt.rules.cards == 7}


def _betting(felt: Felt) -> Json:
    generator = felt.rules.dice == "generator"
    return {
        "offered": banking.offered_seat(felt),
        "barred": banking.barred(felt),
        "cover": banking.to_cover_cents(felt),
        "house_limit": banking.house_wager_limit_cents(felt),
        "totals": range(1, felt.rules.seats + 2) if generator else range(3, 19),
        "faces": () if generator else range(1, 7),
    }


def _for_script(table: Table, felt: Felt, drawn: list[Spot], needs: list[showing.Need]) -> Json:
    """What the scripts need in order to carry on between the server's answers."""
    rules, last = felt.rules, felt.last_move

    def target(kind: str, seat: int) -> Json:
        is_bank, hand = seat == felt.bank_seat, felt.hands.get(seat)
        return {
            "kind": kind,
            "seat": seat,
            "bank": is_bank,
            "label": drawn[seat].label + ("'s bank" if is_bank and seat else ""),
            "count": 3 if kind == "first-three" else rules.cards,
            "low": 0 if kind == "first-three" else low_size(rules.cards),
            "may_ask": kind == "cards"
            and not is_bound(hand or felt.bank)
            and felt.stage == "cards",
            "may_surrender": kind == "cards" and drawn[seat].may_surrender,
        }

    undone = None
    if isinstance(last, moves.FirstThree):
        undone = {"kind": "first-three", "data": last.to_json()}
    elif isinstance(last, moves.Cards) and last.low and last.high:
        undone = {"kind": "cards", "data": last.to_json()}
    return {
        "version": table.version,
        "round": felt.round_id,
        "rules": rules.digest,
        "stage": felt.stage,
        "decks": rules.decks,
        "bank_entered": bool(felt.bank.held),
        "bank": target("cards", felt.bank_seat),
        "targets": [target(*need) for need in needs if need.kind != "declare"],
        "hands": {pile.seat: target("cards", pile.seat) for pile in (felt.bank, *felt.live)},
        "piles": {seat: cards.show(pile).split() for seat, pile in showing.piles(felt).items()},
        "seats": {spot.seat: spot.editor for spot in drawn if spot.editor},
        "may_undo": felt.before is not None,
        "last": undone,
    }
