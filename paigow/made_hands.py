"""The straights and flushes that seven cards can play high, told apart by kind."""

from collections.abc import Iterable
from typing import Final, NamedTuple

from paigow.cards import ACE, JOKER, Cards
from paigow.houseway import Conditions, MadeHand
from paigow.ranks import MADE, Category, Ranking, category_of

_STRAIGHT_FLUSHES: Final = {Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH}
# A straight flush is a straight and a flush as well.
_KINDS: Final[dict[MadeHand, set[Category]]] = {
    "made-hand": MADE,
    "straight": {Category.STRAIGHT, *_STRAIGHT_FLUSHES},
    "flush": {Category.FLUSH, *_STRAIGHT_FLUSHES},
    "straight-flush": _STRAIGHT_FLUSHES,
    "royal-flush": {Category.ROYAL_FLUSH},
}


class _High(NamedTuple):
    category: Category
    top: int
    has_joker: bool
    low: tuple[int, ...]  # the places of the ranks that it leaves low


class MadeHands:
    def __init__(self, splits: Iterable[tuple[Cards, tuple[int, ...]]], ranking: Ranking) -> None:
        """`splits` are each high hand with the low that it leaves, the best low first."""
        self._highs = []
        for high, low in splits:
            strength = ranking.high(high)
            if (category := category_of(strength)) in MADE:
                first, second = strength >> 16 & 15, strength >> 12 & 15
                top = 5 if (first, second) == (ACE, 5) else first  # A-2-3-4-5 is five-high
                self._highs.append(_High(category, top, JOKER in high, low))

    def best_low(self, kind: MadeHand) -> tuple[int, ...] | None:
        return next((high.low for high in self._of(kind)), None)

    def meet(self, when: Conditions) -> bool:
        if when.lacks and self._of(when.lacks):
            return False
        if not (when.holds or when.holds_top or when.needs_joker is not None):
            return True
        span = when.holds_top
        highs = [
            high
            for high in self._of(when.holds or "made-hand")
            if span is None or span.first <= high.top <= span.last
        ]
        return bool(highs) and when.needs_joker in (None, all(high.has_joker for high in highs))

    def _of(self, kind: MadeHand) -> list[_High]:
        return [high for high in self._highs if high.category in _KINDS[kind]]
