"""Where each position's low and high hands lie in a view that never moves."""

from collections.abc import Iterable
from itertools import combinations
from typing import Annotated, Final, NamedTuple, Self

from pydantic import Field, StrictInt, model_validator

from paigow.deal import HOUSE
from paigow.documents import Document
from paigow.errors import BadInput

SMALLEST: Final = 0.01  # of the picture's width or height
SHAPE_SLACK: Final = 0.02

Fraction = Annotated[float, Field(ge=0, le=1)]


class Box(NamedTuple):
    """In fractions of the picture, so that it holds at any resolution."""

    left: Fraction
    top: Fraction
    right: Fraction
    bottom: Fraction

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


class HandBoxes(Document):
    low: Box
    high: Box


class View(Document):
    """The boxes by position, and the size of the picture that they were marked on."""

    width: Annotated[StrictInt, Field(gt=0, le=100_000)]
    height: Annotated[StrictInt, Field(gt=0, le=100_000)]
    boxes: Annotated[dict[Annotated[int, Field(ge=0, le=7)], HandBoxes], Field(min_length=1)]

    @model_validator(mode="after")
    def _check_boxes(self) -> Self:
        named = [
            (f"{_whose(seat)} {name} box", box)
            for seat, hand in sorted(self.boxes.items())
            for name, box in hand
        ]
        for name, box in named:
            if min(box.right - box.left, box.bottom - box.top) < SMALLEST:
                raise BadInput("bad-box", f"{name} is too small to hold a card")
        for (name, box), (other_name, other) in combinations(named, 2):
            if box.overlaps(other):
                raise BadInput("bad-box", f"{name} overlaps {other_name}")
        return self

    def fits(self, width: int, height: int) -> bool:
        """A picture of another shape shows another part of the table."""
        return abs(width * self.height / (height * self.width) - 1) <= SHAPE_SLACK


def in_words(seats: Iterable[int]) -> str:
    return ", ".join("the dealer" if seat == HOUSE else f"seat {seat}" for seat in sorted(seats))


def _whose(seat: int) -> str:
    return "the dealer's" if seat == HOUSE else f"seat {seat}'s"
