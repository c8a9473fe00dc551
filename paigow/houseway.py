"""The house way's file format: ordered rules, each a shape, conditions, a low hand and a sentence.

A rule speaks of a hand's parts. `group1` is its largest set of equal ranks (the higher, between
two of a size), `single1` its best unpaired card, and so on down. The joker counts as an ace.
"""

from typing import Annotated, Final, Literal, NamedTuple, Self, TypeAlias, get_args

from pydantic import (
    Field,
    PlainSerializer,
    PlainValidator,
    StrictBool,
    StrictInt,
    WithJsonSchema,
    model_validator,
)

from paigow.cards import parse_rank, rank_letter
from paigow.documents import Document, Name, Sentence, Slug
from paigow.errors import BadInput, quote
from paigow.holdings import Ranks

Shape: TypeAlias = Literal[
    "five-aces",
    "quads-with-pair",
    "quads",
    "two-trips",
    "trips-with-two-pairs",
    "full-house",
    "three-pairs",
    "two-pairs",
    "made-hand",
    "trips",
    "one-pair",
    "no-pair",
]
Part: TypeAlias = Literal[
    "group1", "group2", "group3",
    "single1", "single2", "single3", "single4", "single5", "single6", "single7",
]  # fmt: skip

MadeKind: TypeAlias = Literal["straight", "flush", "straight-flush", "royal-flush"]
MadeHand: TypeAlias = Literal["made-hand", MadeKind]  # "made-hand" is any of them
MADE_HANDS: Final[tuple[MadeHand, ...]] = get_args(MadeHand)

# A hand's shape, by the sizes of its groups. "made-hand" is any hand with a straight or a flush.
SHAPES: Final[dict[tuple[int, ...], Shape]] = {
    (5, 2): "five-aces",
    (5,): "five-aces",
    (4, 3): "quads-with-pair",
    (4, 2): "quads-with-pair",
    (4,): "quads",
    (3, 3): "two-trips",
    (3, 2, 2): "trips-with-two-pairs",
    (3, 2): "full-house",
    (2, 2, 2): "three-pairs",
    (2, 2): "two-pairs",
    (3,): "trips",
    (2,): "one-pair",
    (): "no-pair",
}


class RankRange(NamedTuple):
    """Ranks from `first` to `last`, written `7-T` or just `A`."""

    first: int
    last: int

    @classmethod
    def parse(cls, value: object) -> Self:
        first, _, last = str(value).partition("-")
        span = cls(parse_rank(first), parse_rank(last or first))
        if span.first > span.last:
            raise BadInput(
                "bad-house-way", f"{quote(value)} must run from the lower rank to the higher"
            )
        return span

    def __str__(self) -> str:
        return "-".join(map(rank_letter, sorted({self.first, self.last})))


RankSpan = Annotated[
    RankRange,
    PlainValidator(RankRange.parse),
    PlainSerializer(str),
    WithJsonSchema({"type": "string"}),
]


class Conditions(Document):
    """All that are given must hold."""

    group1: RankSpan | None = None
    group2: RankSpan | None = None
    group3: RankSpan | None = None
    single1: RankSpan | None = None
    single2: RankSpan | None = None
    made: StrictBool | None = None  # the cards hold a straight or a flush
    made_low_under: Ranks | None = None  # keeping it leaves a low hand weaker than these ranks
    improves_low: StrictBool = False  # this rule's low beats the low that keeping it leaves
    gap: Annotated[StrictInt, Field(ge=1, le=12)] | None = None  # single1 is this far under group1
    joker: StrictBool | None = None  # the cards include the joker
    holds: MadeKind | None = None  # they can play this high
    holds_top: RankSpan | None = None  # and its top card is one of these
    needs_joker: StrictBool | None = None  # and it cannot be made without the joker
    lacks: MadeKind | None = None  # they cannot play this high
    low_at_least: Ranks | None = None  # this rule's low is as good as these ranks


class Rule(Document):
    shape: Shape
    when: Conditions = Conditions()
    # The parts to play low, or one kind of made hand: the best low that leaves it high.
    low: Annotated[tuple[Part | MadeHand, ...], Field(min_length=1, max_length=2)]
    say: Sentence

    @property
    def keeps_made_hand(self) -> MadeHand | None:
        return next((kind for kind in MADE_HANDS if self.low == (kind,)), None)


class HouseWay(Document):
    name: Slug
    title: Name
    cards: Literal[7, 3] = 7
    rules: Annotated[tuple[Rule, ...], Field(min_length=1, max_length=200)]

    @model_validator(mode="after")
    def _lows_fit(self) -> Self:
        size = low_size(self.cards)
        for number, rule in enumerate(self.rules, 1):
            if rule.keeps_made_hand and self.cards == 7:
                continue
            if len(rule.low) != size or set(MADE_HANDS) & set(rule.low):
                raise BadInput(
                    "bad-house-way",
                    f"rules #{number} low: name {size} of the hand's groups or singles",
                )
        return self


def low_size(hand_size: int) -> int:
    return 2 if hand_size == 7 else 1
