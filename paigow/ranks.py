"""How hands rank. A strength is an integer: higher wins, and equal is a copy.

Low and high hands share one scale, so a foul is just `low > high`.

>>> from paigow.cards import parse
>>> describe(ranking("second", "bug").high(parse("Jk 2s 3h 4d 5c")))
'straight, A-2-3-4-5'
"""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import combinations, combinations_with_replacement, pairwise
from operator import itemgetter
from typing import Any, Final, Literal, TypeAlias, cast

from paigow.cards import ACE, DECK, JOKER, RANK, SUIT, Card, rank_letter

Wheel: TypeAlias = Literal["second", "lowest"]
Joker: TypeAlias = Literal["bug", "wild"]
Strength: TypeAlias = int


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    ROYAL_FLUSH = 9
    FIVE_OF_A_KIND = 10


MADE: Final = {Category.STRAIGHT, Category.FLUSH, Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH}

# Each hand without a straight or flush, by how many cards it has of each rank.
_BY_COUNTS: Final[dict[tuple[int, ...], Category]] = {
    (5,): Category.FIVE_OF_A_KIND,
    (4, 1): Category.FOUR_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (3, 1, 1): Category.THREE_OF_A_KIND,
    (2, 2, 1): Category.TWO_PAIR,
    (2, 1, 1, 1): Category.PAIR,
    (1, 1, 1, 1, 1): Category.HIGH_CARD,
}
_RANKS: Final = range(2, ACE + 1)
_WHEEL: Final = (ACE, 5, 4, 3, 2)
_STRAIGHTS: Final = (_WHEEL, *(tuple(range(top, top - 5, -1)) for top in range(6, ACE + 1)))

# A hand's key is the sum of its cards' weights, which gives a digit for the count of each rank.
_WEIGHT: Final = {rank: 6 ** (rank - 2) for rank in _RANKS}
_JOKER_WEIGHT: Final = 6 * _WEIGHT[ACE]

# Strengths by key.
_Table: TypeAlias = dict[int, Strength]
_Tree: TypeAlias = Sequence[Sequence[Sequence[Sequence[Sequence[Strength]]]]]


def strength(category: Category, *ranks: int) -> Strength:
    """The category, then a hex digit for each of up to five ranks."""
    value: int = category
    for rank in ranks:
        value = value << 4 | rank
    return value << 4 * (5 - len(ranks))


def category_of(value: Strength) -> Category:
    return Category(value >> 20)


def short_strength(ranks: Sequence[int]) -> Strength:
    """The strength of one or two ranks."""
    top = max(ranks)
    if len(ranks) == 1:
        return top << 16
    other = min(ranks)
    return 1 << 20 | top << 16 if top == other else top << 16 | other << 12


class Ranking:
    """The order of hands under one wheel and joker setting. Get one from `ranking`."""

    def __init__(self, wheel: Wheel, joker: Joker) -> None:
        self.wheel = wheel
        self.joker = joker
        self.high = _ranker(*_with_joker(*_naturals(wheel), joker))
        self._lows = [[self._two(a, b) for b in DECK] for a in DECK]

    def low(self, cards: Sequence[Card]) -> Strength:
        """The strength of one or two cards."""
        if len(cards) == 1:
            return RANK[cards[0]] << 16
        return self._lows[cards[0]][cards[1]]

    def of(self, cards: Sequence[Card]) -> Strength:
        """The strength of one, two or five cards."""
        return self.high(cards) if len(cards) == 5 else self.low(cards)

    def _two(self, a: Card, b: Card) -> Strength:
        if self.joker == "wild" and JOKER in (a, b):
            a = b = min(a, b)
        return short_strength((RANK[a], RANK[b]))


def _key(ranks: Iterable[int]) -> int:
    return sum(_WEIGHT[rank] for rank in ranks)


def _grouped(counts: tuple[int, ...], category: Category) -> _Table:
    """Every hand with so many cards of each rank. Of two groups of one size, the higher leads."""
    hands: list[tuple[int, int, tuple[int, ...]]] = [(0, category, ())]
    for before, count in pairwise((0, *counts)):
        hands = [
            (key + count * _WEIGHT[rank], value << 4 | rank, (*held, rank))
            for key, value, held in hands
            for rank in (range(2, held[-1]) if count == before else _RANKS)
            if rank not in held
        ]
    shift = 4 * (5 - len(counts))
    return {key: value << shift for key, value, _ in hands}


def _naturals(wheel: Wheel) -> tuple[_Table, _Table]:
    """The hands without the joker: those of mixed suits, and those of one."""
    mixed: _Table = {}
    for counts, category in _BY_COUNTS.items():
        mixed |= _grouped(counts, category)
    suited = _grouped((1, 1, 1, 1, 1), Category.FLUSH)
    for ranks in _STRAIGHTS:
        # A straight goes by its top two ranks. A-5 sorts under A-K and over K-Q; 5-4 under 6-5.
        tops = (5, 4) if ranks == _WHEEL and wheel == "lowest" else ranks[:2]
        key, royal = _key(ranks), min(ranks) == 10
        mixed[key] = strength(Category.STRAIGHT, *tops)
        suited[key] = strength(Category.ROYAL_FLUSH if royal else Category.STRAIGHT_FLUSH, *tops)
    return mixed, suited


def _with_joker(mixed: _Table, suited: _Table, joker: Joker) -> tuple[_Table, _Table]:
    """Adds the joker to every four cards, as the best card that it may be."""
    weights = _WEIGHT.values()
    for four in map(sum, combinations_with_replacement(weights, 4)):
        if joker == "wild":
            mixed[four + _JOKER_WEIGHT] = max([mixed[four + weight] for weight in weights])
        else:
            mixed[four + _JOKER_WEIGHT] = mixed[four + _WEIGHT[ACE]]
    for ranks in _STRAIGHTS:
        for missing in ranks:
            key = _key(ranks) - _WEIGHT[missing] + _JOKER_WEIGHT
            mixed[key] = max(mixed[key], mixed[_key(ranks)])
    # A flush has no second card of a rank, so the joker is always one that is missing.
    for four in map(sum, combinations(weights, 4)):
        suited[four + _JOKER_WEIGHT] = max([suited.get(four + weight, 0) for weight in weights])
    return mixed, suited


def _tree(table: _Table) -> _Tree:
    """`table` as nested rows, so that `tree[a][b][c][d][e]` is the strength of those cards.

    Python indexes faster than it adds. The same ranks in any order lead to the same row, so there
    are only 3,060 rows.
    """
    weights = (*_WEIGHT.values(), _JOKER_WEIGHT)
    by_card = itemgetter(*(card // 4 for card in DECK))
    level: dict[int, Any] = table
    for held in (4, 3, 2, 1, 0):
        find, keys = level.get, map(sum, combinations_with_replacement(weights, held))
        level = {key: by_card([find(key + weight) for weight in weights]) for key in keys}
    return cast(_Tree, level[0])


def _ranker(mixed: _Table, suited: _Table) -> Callable[[Sequence[Card]], Strength]:
    tree = _tree(mixed)
    # Suits as bits, of which the joker has all four.
    suit = [15 if card == JOKER else 1 << SUIT[card] for card in DECK]
    weight = [_JOKER_WEIGHT if card == JOKER else _WEIGHT[RANK[card]] for card in DECK]

    def high(cards: Sequence[Card]) -> Strength:
        """The strength of five different cards."""
        a, b, c, d, e = cards
        # The first test is only a short cut, since most hands fail it.
        if suit[a] & suit[b] and suit[a] & suit[b] & suit[c] & suit[d] & suit[e]:
            return suited[weight[a] + weight[b] + weight[c] + weight[d] + weight[e]]
        return tree[a][b][c][d][e]

    return high


@cache
def ranking(wheel: Wheel, joker: Joker) -> Ranking:
    return Ranking(wheel, joker)


_PLURALS: Final = {
    2: "twos", 3: "threes", 4: "fours", 5: "fives", 6: "sixes", 7: "sevens", 8: "eights",
    9: "nines", 10: "tens", 11: "jacks", 12: "queens", 13: "kings", 14: "aces",
}  # fmt: skip


def describe(value: Strength) -> str:
    """A strength in the words that a dealer would call it."""
    ranks = [rank for shift in (16, 12, 8, 4, 0) if (rank := value >> shift & 15)]
    top, letter = _PLURALS[ranks[0]], rank_letter(ranks[0])
    category = category_of(value)
    name = category.name.lower().replace("_", " ")
    match category:
        case Category.HIGH_CARD:
            return "-".join(map(rank_letter, ranks[:2])) + (" high" if len(ranks) > 2 else "")
        case Category.PAIR:
            return f"pair of {top}"
        case Category.TWO_PAIR:
            return f"{top} and {_PLURALS[ranks[1]]}"
        case Category.FULL_HOUSE:
            return f"{top} full of {_PLURALS[ranks[1]]}"
        case Category.STRAIGHT | Category.STRAIGHT_FLUSH if ranks in ([ACE, 5], [5, 4]):
            return f"{name}, A-2-3-4-5"
        case Category.STRAIGHT | Category.STRAIGHT_FLUSH | Category.FLUSH:
            return f"{name}, {letter} high"
        case Category.ROYAL_FLUSH:
            return name
        case _:
            return f"{name.split()[0]} {top}"
