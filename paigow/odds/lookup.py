"""The simulation's fast path. It holds no rule: the live rules fill its tables, class by class."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from paigow.cards import JOKER, Cards, show
from paigow.classes import classes
from paigow.errors import BadInput
from paigow.odds.outcomes import Strengths
from paigow.patterns import Pattern
from paigow.ranks import Ranking
from paigow.setting import Setter, splits

Hands: TypeAlias = NDArray[np.int8]  # the last axis holds a hand's seven cards
Numbers: TypeAlias = NDArray[np.intp]  # of classes

SPLITS: Final = 21

# A hand as bits: thirteen for each suit, then the joker.
_BITS: Final = np.array([1 << 13 * (card % 4) + card // 4 for card in range(JOKER)] + [1 << 52])


@cache
def _suit_keys() -> NDArray[np.int64]:
    """What one suit adds to a class's key: a count of each rank, over the ranks of its flush.

    Indexed by the suit's thirteen bits, with the joker's above them.
    """
    index = np.arange(1 << 14)
    ranks = sum((index >> rank & 1) * 5**rank for rank in range(13))
    keys: NDArray[np.int64] = ranks << 13 | np.where(np.bitwise_count(index) >= 5, index & 8191, 0)
    return keys


def _keys(hands: Hands) -> NDArray[np.int64]:
    bits, table = _BITS[hands].sum(axis=-1), _suit_keys()
    joker = bits >> 52 << 13
    # The joker needs no digit of its own: without it the ranks would add up to seven.
    keys: NDArray[np.int64] = np.sum([table[bits >> 13 * s & 8191 | joker] for s in range(4)], 0)
    return keys


@cache
def _index() -> tuple[NDArray[np.int64], Hands]:
    examples = classes(7, 1, True).examples
    keys = _keys(examples)
    order = np.argsort(keys)
    return keys[order], examples[order]


def class_numbers(hands: Hands) -> Numbers:
    # Searching for keys in order is several times as fast, as the index is then read only once.
    keys, places = np.unique(_keys(hands), return_inverse=True)
    return np.searchsorted(_index()[0], keys)[places]


class Table:
    """A row of numbers for each class, worked out when a hand of that class is first met."""

    def __init__(self, width: int, work_out: Callable[[Cards], Sequence[int]]) -> None:
        self._examples, self._work_out = _index()[1], work_out
        self._rows = np.zeros((len(self._examples), width), dtype=np.int32)
        self._known = np.zeros(len(self._examples), dtype=bool)

    def __getitem__(self, numbers: Numbers) -> Strengths:
        new = np.unique(numbers[~self._known[numbers]])
        if new.size:
            self._rows[new] = [self._work_out(tuple(c)) for c in self._examples[new].tolist()]
            self._known[new] = True
        return self._rows.take(numbers, axis=0)


@lru_cache(maxsize=8)
def house_way(setter: Setter) -> Table:
    """The strengths of the low and the high."""

    def work_out(cards: Cards) -> tuple[int, int]:
        low, high = setter.strengths(*setter.set(cards)[:2])
        if low > high:
            raise BadInput(f"house_way: {setter.way.name} fouls {show(cards)}")
        return low, high

    return Table(2, work_out)


@lru_cache(maxsize=2)
def replies(ranking: Ranking) -> Table:
    """Low, high, low, high and so on, of each legal split that no other beats; then zeros."""

    def work_out(cards: Cards) -> list[int]:
        every = [(ranking.low(low), ranking.high(high)) for low, high in splits(cards)]
        row, best_high = [], 0
        for low, high in sorted(every, reverse=True):
            if high >= low and high > best_high:
                row += [low, high]
                best_high = high
        return row + [0] * (2 * SPLITS - len(row))

    return Table(2 * SPLITS, work_out)


@lru_cache(maxsize=8)
def _matching(pattern: Pattern) -> Table:
    return Table(1, lambda cards: [pattern.matches(cards)])


def matching(pattern: Pattern, hands: Hands, numbers: Numbers) -> NDArray[np.bool_]:
    if not (pattern.plus and pattern.suited):
        return _matching(pattern)[numbers][..., 0].astype(bool)
    # A class does not say whether two odd cards share a suit, so these hands are asked one by one.
    found = matching(pattern.model_copy(update={"suited": False}), hands, numbers)
    found[found] = [pattern.matches(cards) for cards in hands[found].tolist()]
    return found
