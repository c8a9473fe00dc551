"""How hands rank. A strength is an integer: higher wins, and equal is a copy.

Low and high hands share one scale, so a foul is just `low > high`.

>>> from paigow.cards import parse
>>> describe(ranking("second", "bug").high(parse("Jk 2s 3h 4d 5c")))
'straight, A-2-3-4-5'
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache
from itertools import combinations, combinations_with_replacement, filterfalse, product
from typing import Final, Literal, TypeAlias

from paigow.cards import ACE, DECK, JOKER, RANK, Card, rank_letter
from paigow.rank_lookup import JOKER_WEIGHT, WEIGHT, Table, ranker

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

# Each hand with equal ranks: its largest groups, then the others, each as (size, how many).
_GROUPED: Final = {
    Category.FIVE_OF_A_KIND: ((5, 1), (1, 0)),
    Category.FOUR_OF_A_KIND: ((4, 1), (1, 1)),
    Category.FULL_HOUSE: ((3, 1), (2, 1)),
    Category.THREE_OF_A_KIND: ((3, 1), (1, 2)),
    Category.TWO_PAIR: ((2, 2), (1, 1)),
    Category.PAIR: ((2, 1), (1, 3)),
}
_RANKS: Final = range(2, ACE + 1)
_WHEEL: Final = (ACE, 5, 4, 3, 2)
_STRAIGHTS: Final = (_WHEEL, *(tuple(range(top, top - 5, -1)) for top in range(6, ACE + 1)))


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
        self.high = ranker(*_with_joker(*_naturals(wheel), joker))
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
    return sum(map(WEIGHT.__getitem__, ranks))


def _groups(size: int, count: int) -> list[tuple[int, int, int]]:
    """Each choice of `count` groups of `size` cards: its key, and its ranks as digits and bits."""
    choices = [(0, 0, 0, ACE + 1)]
    for _ in range(count):
        choices = [
            (key + size * WEIGHT[rank], digits << 4 | rank, bits | 1 << rank, rank)
            for key, digits, bits, last in choices
            for rank in range(2, last)
        ]
    return [choice[:3] for choice in choices]


def _naturals(wheel: Wheel) -> tuple[Table, Table]:
    """The hands without the joker: those of mixed suits, and those of one."""
    mixed = {key: digits for key, digits, _ in _groups(1, 5)}
    flush = strength(Category.FLUSH)
    suited = {key: flush | digits for key, digits in mixed.items()}
    for category, (largest, rest) in _GROUPED.items():
        base, first, others = strength(category), 4 * (5 - largest[1]), _groups(*rest)
        then = first - 4 * rest[1]
        mixed |= {
            key + other_key: base | digits << first | other_digits << then
            for key, digits, bits in _groups(*largest)
            for other_key, other_digits, other_bits in others
            if not bits & other_bits
        }
    for ranks in _STRAIGHTS:
        # A straight goes by its top two ranks. A-5 sorts under A-K and over K-Q; 5-4 under 6-5.
        tops = (5, 4) if ranks == _WHEEL and wheel == "lowest" else ranks[:2]
        key, royal = _key(ranks), min(ranks) == 10
        mixed[key] = strength(Category.STRAIGHT, *tops)
        suited[key] = strength(Category.ROYAL_FLUSH if royal else Category.STRAIGHT_FLUSH, *tops)
    return mixed, suited


def _with_joker(mixed: Table, suited: Table, joker: Joker) -> tuple[Table, Table]:
    """Adds the joker to every four cards, as the best card that it may be."""
    weights = [WEIGHT[rank] for rank in reversed(_RANKS)]
    for four in map(sum, combinations_with_replacement(weights, 4)):
        if joker == "wild":
            mixed[four + JOKER_WEIGHT] = max([mixed[four + weight] for weight in weights])
        else:
            mixed[four + JOKER_WEIGHT] = mixed[four + WEIGHT[ACE]]
    for held in combinations(weights, 4):
        highest_missing = next(filterfalse(held.__contains__, weights))
        suited[sum(held) + JOKER_WEIGHT] = suited[sum(held) + highest_missing]
    for ranks, table in product(_STRAIGHTS, (mixed, suited)):
        whole = _key(ranks)
        for key in (whole - WEIGHT[missing] + JOKER_WEIGHT for missing in ranks):
            table[key] = max(table[key], table[whole])
    return mixed, suited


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
