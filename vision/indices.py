"""An index is the rank, with the suit below it, in a card's corner."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Index:
    card: str  # as in "As", "Td" or "Jk"
    sure: bool
    x: float  # its centre and height are in pixels
    y: float
    height: float
    angle: float  # degrees clockwise from upright
    chance: float = 1.0


def each_once(indices: Iterable[Index]) -> list[Index]:
    """The best-read corner of each card, from left to right."""
    best = {i.card: i for i in sorted(indices, key=lambda i: (i.sure, i.chance))}
    return sorted(best.values(), key=lambda i: (i.x, i.y))
