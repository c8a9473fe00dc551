"""How hands rank. A strength is an integer: higher wins, and equal is a copy.

Low and high hands share one scale, so a foul is just `low > high`.

>>> from paigow.cards import parse
>>> describe(ranking("second", "bug").high(parse("Jk 2s 3h 4d 5c")))
'straight, A-2-3-4-5'
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from typing import Final, Literal, TypeAlias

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

_BY_COUNTS: Final[dict[tuple[int, ...], Category]] = {
    (5,): Category.FIVE_OF_A_KIND,
    (4, 1): Category.FOUR_OF_A_KIND,
    (3, 2): Category.FULL_HOUSE,
    (3, 1, 1): Category.THREE_OF_A_KIND,
    (2, 2, 1): Category.TWO_PAIR,
    (2, 1, 1, 1): Category.PAIR,
}
_WHEEL: Final = [ACE, 5, 4, 3, 2]

# No two choices of five ranks have the same sum of these weights, deuce to ace and then the joker.
# They are small because Python adds integers under 2**30 fastest.
_WEIGHTS: Final = (0, 1, 5, 22, 94, 312, 992, 2422, 5624, 12522, 19998, 43258, 79415, 400000)
# Five of these add up to a key that holds the sum of the weights above the count of each suit.
_SUIT_BITS: Final = 11
_KEYS: Final = [
    _WEIGHTS[card // 4] << _SUIT_BITS | (0 if card == JOKER else 6 ** SUIT[card]) for card in DECK
]
_FLUSH_SUMS: Final = {count * 6**suit for suit in range(4) for count in (4, 5)}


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
        self.high = self._memoised_high()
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

    def _memoised_high(self) -> Callable[[Sequence[Card]], Strength]:
        suited: dict[int, Strength] = {}
        mixed: dict[int, Strength] = {}
        known = [suited if total in _FLUSH_SUMS else mixed for total in range(1 << _SUIT_BITS)]
        keys = _KEYS

        def high(cards: Sequence[Card]) -> Strength:
            """The strength of five different cards."""
            a, b, c, d, e = cards
            key = keys[a] + keys[b] + keys[c] + keys[d] + keys[e]
            try:
                return known[key & 2047][key >> 11]
            except KeyError:
                value = known[key & 2047][key >> 11] = self._work_out(cards)
                return value

        return high

    def _work_out(self, cards: Sequence[Card]) -> Strength:
        ranks = [RANK[card] for card in cards if card != JOKER]
        suited = len({SUIT[card] for card in cards if card != JOKER}) == 1
        if len(ranks) == 5:
            return self._natural(ranks, suited)
        best = 0
        # With a pair held there is no straight or flush to complete, so a bug is just an ace.
        for rank in (ACE,) if self.joker == "bug" and len(set(ranks)) < 4 else range(2, ACE + 1):
            value = self._natural([*ranks, rank], suited and rank not in ranks)
            if self.joker == "wild" or rank == ACE or category_of(value) in MADE:
                best = max(best, value)
        return best

    def _natural(self, ranks: list[int], suited: bool) -> Strength:
        order = sorted(set(ranks), reverse=True)
        if len(order) < 5:
            order.sort(key=ranks.count, reverse=True)
            return strength(_BY_COUNTS[tuple(map(ranks.count, order))], *order)
        run = Category.STRAIGHT_FLUSH if suited else Category.STRAIGHT
        if order == _WHEEL:
            # A-5 sorts under A-K and over K-Q; 5-4 sorts under 6-5.
            return strength(run, ACE, 5) if self.wheel == "second" else strength(run, 5, 4)
        if order[0] - order[4] == 4:
            royal = suited and order[0] == ACE
            return strength(Category.ROYAL_FLUSH if royal else run, *order[:2])
        return strength(Category.FLUSH if suited else Category.HIGH_CARD, *order)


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
