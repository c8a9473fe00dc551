"""Compares a stored result with the one that settling its round gives now."""

from collections.abc import Iterator
from itertools import islice
from typing import Final, NamedTuple

from paigow.audit import PAYMENT_KINDS
from paigow.documents import Json
from paigow.result import Result

ROUND: Final = "the round"
# The books and the pit add findings of other kinds, which no record gives.
FOUND_BY_SETTLING: Final = PAYMENT_KINDS | {
    "house-way",
    "foul",
    "outcome",
    "camera",
    "limit",
    "void",
    "irregularity",
}

# A later release may add to a result or word it differently, so only these are compared.
_OF_A_SEAT: Final = ("outcome", "net", "commission", "fee", "envy", "action", "low", "high")
_OF_A_ROUND: Final = ("first_seat", "commission", "fees", "house", "meter")


def findings_of(result: Result) -> set[tuple[str, int]]:
    """Kinds and seats. A finding's wording may improve from one release to the next."""
    return {(finding.kind, finding.seat) for finding in result.findings}


class ChangedFigure(NamedTuple):
    place: str  # such as "seat 2"
    figure: str
    stored: object
    now: object


def changes(stored: Json, now: Json) -> Iterator[ChangedFigure]:
    if stored != now:
        before, after = _figures(stored), _figures(now)
        for key in before | after:
            if before.get(key) != after.get(key):
                yield ChangedFigure(*key, before.get(key, "none"), after.get(key, "none"))


def differences(stored: Json, now: Json) -> Iterator[str]:
    """The first change, in words. The rest mostly follow from it."""
    for place, figure, before, after in islice(changes(stored, now), 1):
        yield f"{place}'s {figure} is stored as {before}, and settles to {after}"


def _figures(result: Json) -> dict[tuple[str, str], object]:
    figures: dict[tuple[str, str], object] = {}
    places = [(place_of(hand["seat"]), hand) for hand in result["hands"]]
    for place, due in [*places, ("the bank", result["bank"])]:
        figures |= {(place, name): due.get(name) for name in _OF_A_SEAT}
        figures |= {(place, f"{bet} bet"): net for bet, net in due.get("side", {}).items()}
        for number, behind in enumerate(due.get("behind", ()), 1):
            figures |= {
                (place, f"{name} behind, #{number}"): behind.get(name) for name in _OF_A_SEAT
            }
    figures |= {(ROUND, name.replace("_", " ")): result.get(name) for name in _OF_A_ROUND}
    figures |= {(ROUND, f"{bet} meter"): left for bet, left in result.get("meters", {}).items()}
    return {key: value for key, value in figures.items() if value is not None}


def place_of(seat: int) -> str:
    return f"seat {seat}" if seat else "the house hand"
