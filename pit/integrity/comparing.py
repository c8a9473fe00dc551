"""Compares a stored result with the one that settling its round gives now."""

from collections.abc import Iterator
from typing import Any, Final

from paigow.documents import Json
from paigow.result import Result

ABOUT_PAYMENT: Final = frozenset({"payout", "commission", "fee"})
# The books and the pit add findings of other kinds, which no record gives.
FOUND_BY_SETTLING: Final = ABOUT_PAYMENT | {
    "house-way",
    "foul",
    "outcome",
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


def changes(stored: Json, now: Json) -> Iterator[tuple[str, Any, Any]]:
    """Each figure that differs: its name, its stored value and its value now."""
    if stored != now:
        before, after = _figures(stored), _figures(now)
        for name in before | after:
            if before.get(name) != after.get(name):
                yield name, before.get(name), after.get(name)


def differences(stored: Json, now: Json) -> Iterator[str]:
    """The first change, in words. The rest mostly follow from it."""
    for name, before, after in changes(stored, now):
        yield f"{name} is stored as {before or 'nothing'}, and settles to {after or 'nothing'}"
        return


def _figures(result: Json) -> Json:
    figures = {}
    places = [(f"seat {hand['seat']}", hand) for hand in result["hands"]]
    for place, due in [*places, ("bank", result["bank"])]:
        figures |= {f"{place} {name}": due.get(name) for name in _OF_A_SEAT}
        figures |= {f"{place} {bet} bet": net for bet, net in due.get("side", {}).items()}
    return figures | {name.replace("_", " "): result.get(name) for name in _OF_A_ROUND}
