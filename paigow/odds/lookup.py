"""The simulation's fast path. It holds no rule: the live rules fill its tables, class by class."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paigow.cards import DECK, JOKER, Cards, show
from paigow.classes import Classes, classes
from paigow.errors import BadInput
from paigow.odds.outcomes import Strengths
from paigow.patterns import Pattern, Reading
from paigow.ranks import Ranking
from paigow.setting import Setter, splits

Hands: TypeAlias = NDArray[np.int8]  # the last axis holds a hand's cards
Numbers: TypeAlias = NDArray[np.intp]  # of classes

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
    bits, table = sum(_BITS.take(cards) for cards in np.moveaxis(hands, -1, 0)), _suit_keys()
    joker = bits >> 52 << 13
    # The joker needs no digit of its own: without it the ranks would add up to the hand's size.
    keys: NDArray[np.int64] = np.sum([table[bits >> 13 * s & 8191 | joker] for s in range(4)], 0)
    return keys


@cache
def _index(size: int) -> tuple[NDArray[np.int64], Classes]:
    examples, counts = classes(size, 1, True)
    keys = _keys(examples)
    order = np.argsort(keys)
    return keys[order], Classes(examples[order], counts[order])


def every_class() -> Classes:
    """Those of seven cards, in the order of their numbers."""
    return _index(7)[1]


def class_numbers(hands: Hands) -> Numbers:
    # Searching for keys in order is several times as fast, as the index is then read only once.
    keys, places = np.unique(_keys(hands), return_inverse=True)
    return np.searchsorted(_index(hands.shape[-1])[0], keys)[places]


class SettingTable:
    """A row of numbers for each class, worked out when a hand of that class is first met."""

    def __init__(self, width: int, work_out: Callable[[Hands], ArrayLike], size: int = 7) -> None:
        self._examples, self._work_out = _index(size)[1].examples, work_out
        self._rows = np.zeros((len(self._examples), width), dtype=np.int32)
        self._known = np.zeros(len(self._examples), dtype=bool)

    def __getitem__(self, numbers: Numbers) -> Strengths:
        """An array shaped like `numbers` for each column."""
        new = np.unique(numbers[~self._known[numbers]])
        if new.size:
            self._rows[new] = np.reshape(self._work_out(self._examples[new]), (new.size, -1))
            self._known[new] = True
        return np.ascontiguousarray(np.moveaxis(self._rows.take(numbers, axis=0), -1, 0))


def _each(hands: Hands) -> Iterator[Cards]:
    return zip(*hands.T.tolist(), strict=True)


@lru_cache(maxsize=8)
def house_way(setter: Setter) -> SettingTable:
    """The strengths of the low and the high."""

    def work_out(hands: Hands) -> list[int]:
        found: list[int] = []
        for low, high, _ in map(setter.set, _each(hands)):
            found += setter.strengths(low, high)
            if found[-2] > found[-1]:
                raise BadInput(
                    "house-way-fouls", f"house_way: {setter.way.name} fouls {show(low + high)}"
                )
        return found

    return SettingTable(2, work_out)


@lru_cache(maxsize=2)
def replies(ranking: Ranking) -> SettingTable:
    """Every legal low, best first; then for each, the best high that goes with it or a better one.

    A foul's low is zero.
    """
    pairs = np.array([[ranking.low((a, b)) for b in DECK] for a in DECK], dtype=np.int64)
    fives = SettingTable(1, lambda hands: [*map(ranking.high, _each(hands))], size=5)
    low_places, high_places = map(np.array, zip(*splits(range(7)), strict=True))

    def work_out(hands: Hands) -> NDArray[np.int64]:
        lows = pairs[hands[:, low_places[:, 0]], hands[:, low_places[:, 1]]]
        [highs] = fives[class_numbers(hands[:, high_places])]
        legal = np.sort(np.where(lows <= highs, lows << 32 | highs, 0))[:, ::-1]
        return np.hstack([legal >> 32, np.maximum.accumulate(legal & 0xFFFFFFFF, axis=1)])

    return SettingTable(2 * len(low_places), work_out)


@lru_cache(maxsize=8)
def _matching(pattern: Pattern, reading: Reading) -> SettingTable:
    return SettingTable(1, lambda hands: [pattern.matches(hand, reading) for hand in _each(hands)])


def matching(
    pattern: Pattern, reading: Reading, hands: Hands, numbers: Numbers
) -> NDArray[np.bool_]:
    if not (pattern.of_one_colour or (pattern.plus and pattern.suited)):
        return _matching(pattern, reading)[numbers].astype(bool).reshape(numbers.shape)
    # A class does not say what suits its odd cards have, so these hands are asked one by one.
    by_class = pattern.model_copy(update={"suited": False, "of_one_colour": None})
    found = matching(by_class, reading, hands, numbers)
    found[found] = [pattern.matches(cards, reading) for cards in hands[found].tolist()]
    return found
