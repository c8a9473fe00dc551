"""What a pile of cards holds, however it is set. Pay lines and push triggers are patterns.

The joker is always a bug here, and cards may repeat, as they do in a six-deck shoe.
"""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from operator import ge
from typing import Annotated, Final, Literal, Self, TypeAlias

from pydantic import PlainSerializer, PlainValidator, StrictBool, WithJsonSchema, model_validator

from paigow.cards import ACE, JOKER, RANK, SUIT, Card, parse_rank, rank_letter
from paigow.documents import Document
from paigow.errors import BadInput

Holding: TypeAlias = Literal[
    "seven-card-straight-flush",
    "five-of-a-kind",
    "royal-flush",
    "straight-flush",
    "four-of-a-kind",
    "full-house",
    "flush",
    "straight",
    "three-of-a-kind",
    "three-pairs",
    "two-pairs",
    "pair",
    "pai-gow",
]


def _ranks(value: object) -> tuple[int, ...]:
    ranks = tuple(sorted(map(parse_rank, str(value).split()), reverse=True))
    if not 1 <= len(ranks) <= 2:
        raise BadInput("bad-pattern", 'give one or two ranks, as in "K Q"')
    return ranks


_TEXT = WithJsonSchema({"type": "string"})
Rank = Annotated[
    int, PlainValidator(lambda value: parse_rank(str(value))), PlainSerializer(rank_letter), _TEXT
]
Ranks = Annotated[
    tuple[int, ...],
    PlainValidator(_ranks),
    PlainSerializer(lambda ranks: " ".join(map(rank_letter, ranks))),
    _TEXT,
]

# The joker adds to neither.
_RANK_BITS: Final = (*(1 << rank for rank in RANK[:JOKER]), 0)
_SUIT_DIGITS: Final = (*(16**suit for suit in SUIT[:JOKER]), 0)
_ROYAL: Final = 0b11111 << 10
_GROUPS: Final[dict[Holding, tuple[int, ...]]] = {
    "five-of-a-kind": (5,),
    "four-of-a-kind": (4,),
    "full-house": (3, 2),
    "three-of-a-kind": (3,),
    "three-pairs": (2, 2, 2),
    "two-pairs": (2, 2),
    "pair": (2,),
}


@cache
def _has_run(mask: int, length: int, joker: bool) -> bool:
    """Whether the ranks in `mask` hold `length` in a row. The ace plays at either end."""
    mask |= mask >> 13 & 2
    window = (1 << length) - 1
    return any(
        (mask >> low & window).bit_count() + joker >= length for low in range(1, 16 - length)
    )


@cache
def _flushes(mask: int, length: int, joker: bool) -> tuple[Holding, ...]:
    """What a flush with the ranks in `mask` holds."""
    found: dict[Holding, bool] = {
        "flush": True,
        "straight-flush": _has_run(mask, length, joker),
        "royal-flush": (mask & _ROYAL).bit_count() + joker >= 5,
        "seven-card-straight-flush": _has_run(mask, 7, joker),
    }
    return tuple(name for name in found if found[name])


@cache
def _groups(counts: tuple[int, ...]) -> tuple[Holding, ...]:
    """What a pile holds, given how many cards it has of each rank."""
    padded = (*sorted(counts, reverse=True), 0, 0)
    return tuple(name for name, needed in _GROUPS.items() if all(map(ge, padded, needed)))


@cache
def _flush_suit(counts: int, needed: int) -> int | None:
    """The suit that has so many cards, given a hex digit for the count of each."""
    return next((suit for suit in range(4) if counts >> 4 * suit & 15 >= needed), None)


def runs(cards: Sequence[Card]) -> tuple[Holding, ...]:
    """The straights and flushes among `cards`: five long, or all of a shorter pile."""
    length, joker = min(5, len(cards)), JOKER in cards
    mask = counts = 0
    for card in cards:
        mask |= _RANK_BITS[card]
        counts += _SUIT_DIGITS[card]
    found: tuple[Holding, ...] = ("straight",) if _has_run(mask, length, joker) else ()
    suit = _flush_suit(counts, length - joker)
    if suit is None:
        return found
    suited = sum({_RANK_BITS[card] for card in cards if SUIT[card] == suit})
    return found + _flushes(suited, length, joker)


def holdings(cards: Sequence[Card]) -> set[Holding]:
    """Every holding among `cards`: a full house also holds three of a kind and a pair."""
    ranks = [RANK[card] for card in cards]
    return {*runs(cards), *_groups(tuple(map(ranks.count, set(ranks))))} or {"pai-gow"}


class Pattern(Document):
    """A holding, narrowed by any of the other fields."""

    holds: Holding
    top: Rank | None = None  # the pile's highest card
    joker: StrictBool | None = None  # whether the pile has the joker
    plus: Ranks | None = None  # natural cards held beside the five that make the holding
    suited: StrictBool = False  # the `plus` cards share a suit; without `plus`, the whole pile does

    @model_validator(mode="after")
    def _plus_leaves_five(self) -> Self:
        if self.plus and self.holds in ("seven-card-straight-flush", "three-pairs", "pai-gow"):
            raise BadInput("bad-pattern", f"plus: {self.holds} leaves no cards over")
        return self

    def matches(self, cards: Sequence[Card], held: set[Holding] | None = None) -> bool:
        """Pass `held`, the pile's `holdings`, to save working them out for each pattern."""
        if self.holds not in (holdings(cards) if held is None else held):
            return False
        if self.joker is not None and self.joker != (JOKER in cards):
            return False
        if self.top is not None and self.top != (ACE if JOKER in cards else RANK[max(cards)]):
            return False
        if self.plus:
            return self._has_plus(cards, self.plus)
        return not self.suited or _one_suit([card for card in cards if card != JOKER])

    def _has_plus(self, cards: Sequence[Card], plus: tuple[int, ...]) -> bool:
        for extra in combinations(sorted(cards, reverse=True), len(plus)):
            if JOKER in extra or tuple(RANK[card] for card in extra) != plus:
                continue
            rest = list(cards)
            for card in extra:
                rest.remove(card)
            if (
                len(rest) >= 5
                and self.holds in holdings(rest)
                and (not self.suited or _one_suit(extra))
            ):
                return True
        return False


def _one_suit(cards: Sequence[Card]) -> bool:
    return len({SUIT[card] for card in cards}) == 1
