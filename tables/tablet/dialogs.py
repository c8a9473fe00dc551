"""Dialogs whose step needs the server's answer at once. Each is drawn when it is opened."""

from itertools import zip_longest
from typing import get_args

from django.db.models import QuerySet

from casino.models import Role, Staff
from paigow.documents import Json
from paigow.felt import banking, dealing, irregularities, moves
from paigow.felt.state import Felt
from paigow.piles import Backer
from tables.live import booked_result
from tables.tablet import names, pay_screen
from tables.tablet.stake_sheet import stake_name

REMEDIES = {
    "void-round": "Voids the round",
    "void-hand": "Voids that hand",
    "roll-again": "Roll again",
    "play-on": "Play goes on",
}


def pit_bosses() -> QuerySet[Staff]:
    return Staff.objects.filter(role=Role.PIT, is_active=True).exclude(pin="")


def dialog(name: str, felt: Felt) -> Json | None:
    """What a dialog is drawn from; None if the round is not at it."""
    context: Json = {"felt": felt, "pit_bosses": pit_bosses()}
    match name:
        case "irregularity" if felt.stage != "settled":
            seats = sorted(hand.seat for hand in felt.live)
            return context | {"reasons": _reasons(felt), "seats": seats}
        case "stake" if felt.banker:
            return context | {"backers": _backer_slots(felt)}
        case "house-wager" if most := banking.house_wager_limit_cents(felt):
            return context | {"most": most}
        case "dragon" if dragon := dealing.dragon_offer(felt):
            return context | {"dragon": dragon}
        case "approve" | "paid-otherwise" if payout := booked_result.payout(felt):
            stops = pay_screen.with_those_behind(pay_screen.pay_instructions(payout.result, felt))
            return context | {"stops": stops, "holds": pay_screen.holds(stops)}
    return None


def _backer_slots(felt: Felt) -> list[tuple[str, Backer | None, str, str]]:
    """Those who back the banker, with any card's name and stand-in, and room for more."""
    if not (felt.banker and felt.rules.banking == "players"):
        return []
    count = min(max(len(felt.banker.behind) + 1, 4), 8)
    slots = zip_longest(range(1, count + 1), felt.banker.behind)
    named = names.by_card(felt)

    def holder(card: str | None) -> tuple[str, str]:
        return (named[card], names.stand_in(card)) if card in named else ("", "")

    return [
        (stake_name(number), backer, *holder(backer.player if backer else None))
        for number, backer in slots
    ]


def _reasons(felt: Felt) -> list[Json]:
    reasons = []
    for name in get_args(moves.Reason):
        remedy = irregularities.remedy_for(name, felt.rules)
        reasons.append(
            {
                "name": name,
                "title": name.replace("-", " ").capitalize(),
                "remedy": REMEDIES[remedy],
                "applies": remedy != "void-hand" or bool(felt.hands),
            }
        )
    return reasons
