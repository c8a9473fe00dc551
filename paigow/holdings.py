"""What a pile of cards holds, however it is set.

The joker is a bug unless it is said to be wild, and cards may repeat, as in a six-deck shoe.
"""

from collections.abc import Sequence
from functools import cache
from operator import ge
from typing import Annotated, Final, Literal, TypeAlias

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from paigow.cards import ACE, JOKER, RANK, SUIT, Card, parse_rank, rank_letter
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


def holdings(cards: Sequence[Card], wild: bool = False) -> set[Holding]:
    """Every holding among `cards`: a full house also holds three of a kind and a pair."""
    ranks = [RANK[card] for card in cards]
    found = set(runs(cards))
    if wild and JOKER in cards:
        ranks.remove(ACE)
        choices = [[*ranks, rank] for rank in set(ranks)]
    else:
        choices = [ranks]
    for held in choices:
        found.update(_groups(tuple(map(held.count, set(held)))))
    return found or {"pai-gow"}
