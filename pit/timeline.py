"""A round's steps and bank offers in words, each with its time, for finding them on video."""

from collections.abc import Mapping
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from paigow import money
from paigow.deal import place
from paigow.errors import BadInput
from paigow.record import Record
from tables.live.play import APPROVED_BY, OPEN, SENT_BY
from tables.models import BankTurn, Round, Step

HOLDERS_SHOWN = 6

_ANSWERS = {
    "take": "took the {}",
    "co-bank": "took a co-bank",
    "pass": "passed the {}",
    "short": "could not cover the {}",
    "ineligible": "could not take the {}",
}


class Moment(NamedTuple):
    at: datetime | None
    by: str
    words: str
    number: int | None  # of the stored step, where the felt can be drawn as it was then


def steps_of(round: Round) -> list[Step]:
    """The stored steps of a round that was dealt, or at least begun, on a tablet."""
    steps = sorted(
        Step.objects.filter(table=round.table_id, round_id=round.id), key=lambda step: step.number
    )
    return steps if any(step.kind != OPEN for step in steps) else []


def moments(steps: list[Step], record: Record) -> list[Moment]:
    if steps:
        return [Moment(s.at, s.by, step_words(s.kind, s.data), s.number) for s in steps]
    return [Moment(s.at, s.by or "", step_words(s.kind, s.data), None) for s in record.steps]


def bank_turns(round: Round) -> list[Moment]:
    """The bank's way round the table. Seats that answered alike at one moment share a line."""
    lines = []
    alike = attrgetter("answer", "implied", "note", "at")
    for how, run in groupby(round.bank_turns.exclude(answer="").order_by("order"), alike):
        lines.append(_answered("bank", [turn.seat for turn in run], *how))
    return lines


def dragon_offers(record: Record) -> list[Moment]:
    offers = (offer for offer in record.offers if offer.of == "dragon")
    runs = groupby(offers, attrgetter("answer", "implied", "note", "at"))
    return [_answered("dragon", [offer.seat for offer in run], *how) for how, run in runs]


def _answered(
    of: str, seats: list[int], answer: str, implied: bool, note: str | None, at: datetime | None
) -> Moment:
    who = f"Seat{pluralize(seats)} {get_text_list([str(seat) for seat in seats], 'and')}"
    ending = f": {note}" if note else " (implied)" if implied else ""
    return Moment(at, "", f"{who} {_ANSWERS[answer].format(of)}{ending}", None)


def holders_up_to(round: Round) -> list[BankTurn]:
    """Who held the chung in this round and the few before it at its table, the earliest first."""
    rounds = Round.objects.filter(table=round.table_id, at__lte=round.at)
    ids = rounds.exclude(at=round.at, link__gt=round.link).order_by("-at", "-link").values("pk")
    turns = BankTurn.objects.filter(round__in=ids[:HOLDERS_SHOWN]).exclude(chung="")
    return list(turns.order_by("round__at", "round__link"))


def step_words(kind: str, data: Any) -> str:
    """What a step said. An imported or a refused step may hold anything at all."""
    try:
        words = _known_step(kind, data)
    except (KeyError, TypeError, AttributeError, BadInput):
        return f"{kind.capitalize()}: {data}"[:300] if data else kind.capitalize()
    if SENT_BY in data:
        words += f"; sent later by {data[SENT_BY]}"
    return f"{words}; approved by {data[APPROVED_BY]}" if APPROVED_BY in data else words


def _known_step(kind: str, data: Mapping[str, Any]) -> str:
    seat = data.get("seat")
    who = "The bank" if seat is None else place(seat).capitalize()
    match kind:
        case "seat":
            player = f" by {data['player']}" if "player" in data else ""
            return f"{who} taken{player}" + (f", {_bets(data)}" if "wager" in data else "")
        case "wager":
            return f"{who} {_bets(data)}"
        case "buy-in":
            player = f" ({data['player']})" if "player" in data else ""
            return f"{who}{player} bought in: {_amount(data['amount'])} {data.get('kind', 'cash')}"
        case "leave":
            return f"{who} left"
        case "move":
            return f"{who} moved to seat {data['to']}"
        case "bank" | "dragon":
            amount = data.get("stake") or data.get("wager")
            answer = f"{who} {_ANSWERS[data['answer']].format(kind)}"
            return (f"{answer}, for {_amount(amount)}" if amount else answer) + _backers(data)
        case "stake":
            stake = data["stake"]
            if not stake:
                return "The bank covered every wager"
            return f"The bank put up {_amount(stake)}{_backers(data)}"
        case "withdraw":
            return f"{who}'s surrender was withdrawn"
        case "dice":
            dice = "-".join(map(str, data.get("dice", ())))
            return f"Bets closed; dice {dice}" if dice else "Bets closed"
        case "first-three":
            return f"{who}'s first three: {data['cards']}"
        case "cards":
            held = data.get("cards") or f"{data.get('low', '')} / {data.get('high', '')}"
            return f"{who}: {held}" + (", house way asked" if data.get("house_way") else "")
        case "read":
            hands = (_known_step("cards", hand) for hand in data["hands"])
            return f"Accepted from the camera. {'. '.join(hands)}"
        case "declare":
            return f"{who} called {data['outcome']}"
        case "irregularity":
            words = data["reason"].replace("-", " ").capitalize()
            words += "" if seat is None else f", {place(seat)}"
            return f"{words}: {data['note']}" if "note" in data else words
        case "pay":
            others = ", ".join(_paid_to(moved) for moved in data.get("moved", ()))
            words = f"Paid, {others} not as shown" if others else "Paid as shown"
            return f"{words}; taxable wins held" if data.get("hold_taxable") else words
    return {
        OPEN: "Round opened",
        "settle": "Settled",
        "approve": "Large payout",
        "slip": "Went on to a paper slip",
        "undo": "Undo",
        "handover": "Took over the table",
    }[kind]


def _bets(data: Mapping[str, Any]) -> str:
    if not money.parse(data["wager"]):
        return "sits out"
    side = (f"{name} {_amount(stake)}" for name, stake in data.get("side", {}).items())
    behind = (
        f"{_wager(each)} {'for the dealer' if each.get('tip') else 'behind'}"
        for each in data.get("behind", ())
    )
    return ", ".join([f"bets {_wager(data)}", *side, *behind])


def _wager(data: Mapping[str, Any]) -> str:
    return _amount(data["wager"]) + (" prepaid" if data.get("prepaid") else "")


def _backers(data: Mapping[str, Any]) -> str:
    stakes = [_amount(backer["stake"]) for backer in data.get("behind", ())]
    return f", backed by {' and then '.join(stakes)}" if stakes else ""


def _paid_to(moved: Mapping[str, Any]) -> str:
    behind = f"place {moved['behind']} behind " if moved.get("behind") else ""
    return behind + place(moved["seat"])


def _amount(text: object) -> str:
    return money.dollars(money.parse(text))
