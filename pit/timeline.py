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
from tables.models import Round, Step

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


def offers(record: Record) -> list[Moment]:
    """Seats that gave the same answer at the same moment share a line."""
    lines = []
    alike = attrgetter("of", "answer", "implied", "note", "at")
    for (of, answer, implied, note, at), run in groupby(record.offers, alike):
        seats = [str(offer.seat) for offer in run]
        words = (
            f"Seat{pluralize(seats)} {get_text_list(seats, 'and')} {_ANSWERS[answer].format(of)}"
        )
        ending = f": {note}" if note else " (implied)" if implied else ""
        lines.append(Moment(at, "", words + ending, None))
    return lines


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
        case "leave":
            return f"{who} left"
        case "move":
            return f"{who} moved to seat {data['to']}"
        case "bank" | "dragon":
            amount = data.get("stake") or data.get("wager")
            answer = f"{who} {_ANSWERS[data['answer']].format(kind)}"
            return f"{answer}, for {_amount(amount)}" if amount else answer
        case "stake":
            stake = data["stake"]
            return f"The bank put up {_amount(stake)}" if stake else "The bank covered every wager"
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
        case "declare":
            return f"{who} called {data['outcome']}"
        case "irregularity":
            words = data["reason"].replace("-", " ").capitalize()
            words += "" if seat is None else f", {place(seat)}"
            return f"{words}: {data['note']}" if "note" in data else words
        case "pay":
            others = ", ".join(place(moved["seat"]) for moved in data.get("moved", ()))
            return f"Paid, {others} not as shown" if others else "Paid as shown"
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
    return ", ".join([f"bets {_amount(data['wager'])}", *side])


def _amount(text: object) -> str:
    return money.dollars(money.parse(text))
