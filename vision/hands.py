"""Sorts the indices in a picture into low and high hands, by where they lie."""

from cmath import rect
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from math import radians
from statistics import median
from typing import Final, NamedTuple, TypeAlias

from vision.indices import Index, each_once

Box: TypeAlias = Sequence[float]  # left, top, right and bottom, as fractions of the picture
Boxes: TypeAlias = Mapping[str, Mapping[str, Box]]  # by position, then "low" or "high"

CLEAR_GAP: Final = 1.25  # the gap between two hands, over the widest gap within either
# In index heights: the longest diagonal of a card, and the usual way from index to centre.
LONGEST_CARD: Final = 8
TO_CENTRE: Final = 1.2 + 1.5j


class Hand(NamedTuple):
    """Each row has a card once, from left to right. A row may be short of cards, or over."""

    low: tuple[Index, ...]
    high: tuple[Index, ...]


def in_boxes(indices: Sequence[Index], boxes: Boxes, size: tuple[int, int]) -> dict[str, Hand]:
    """Each position's hand in a fixed view. A card seen in two boxes is unsure in both."""

    def inside(box: Box) -> list[Index]:
        left, top, right, bottom = box
        return each_once(
            i for i in indices if left <= i.x / size[0] < right and top <= i.y / size[1] < bottom
        )

    rows = {(at, row): inside(boxes[at][row]) for at in boxes for row in Hand._fields}
    seen = Counter(i.card for row in rows.values() for i in row)
    twice = {card for card, times in seen.items() if times > 1}
    return {at: Hand(*(_doubting(rows[at, row], twice) for row in Hand._fields)) for at in boxes}


def one_hand(indices: Sequence[Index], low: int = 2, high: int = 5) -> Hand | None:
    """The one hand in a picture, or None unless its cards lie in two clear groups.

    One card may be missing, if that leaves no doubt which group is the high hand.
    """
    cards = each_once(indices)
    if len(cards) > low + high:
        cards = [i for i in cards if i.sure]
    if not max(low + high - 1, 3) <= len(cards) <= low + high:
        return None
    corners: defaultdict[str, list[Index]] = defaultdict(list)
    for index in indices:
        corners[index.card].append(index)
    twice = {card for card, seen in corners.items() if not _on_one_card(seen)}
    centres = _centres({i.card: [i] if i.card in twice else corners[i.card] for i in cards})
    groups = _two_groups(centres)
    if groups is None or not len(groups[0]) <= low < len(groups[1]) <= high:
        return None
    return Hand(*(_doubting((i for i in cards if i.card in group), twice) for group in groups))


def _doubting(row: Iterable[Index], cards: set[str]) -> tuple[Index, ...]:
    return tuple(replace(i, sure=False) if i.card in cards else i for i in row)


def _point(index: Index) -> complex:
    return complex(index.x, index.y)


def _frame(index: Index) -> complex:
    """Multiplying by this turns an index's own right and down, in heights, into pixels."""
    return rect(index.height, radians(index.angle))


def _on_one_card(corners: Sequence[Index]) -> bool:
    pairs = combinations(corners, 2)
    return all(abs(_point(a) - _point(b)) < LONGEST_CARD * a.height for a, b in pairs)


def _centres(corners: Mapping[str, Sequence[Index]]) -> dict[str, complex]:
    """Where each card lies. Those that show both ends tell how far in the others' centres are."""
    centres, ways = {}, []
    for card, seen in corners.items():
        ends = [(a, b) for a, b in combinations(seen, 2) if (_frame(a) / _frame(b)).real < 0]
        if ends:
            a, b = max(ends, key=lambda pair: abs(_point(pair[0]) - _point(pair[1])))
            centres[card] = (_point(a) + _point(b)) / 2
            ways.append((centres[card] - _point(a)) / _frame(a))
    way = TO_CENTRE
    if ways:
        way = complex(median(w.real for w in ways), median(w.imag for w in ways))
    return {card: _point(i) + way * _frame(i) for card, (i, *_) in corners.items()} | centres


def _two_groups(centres: Mapping[str, complex]) -> list[set[str]] | None:
    """Joins the nearest cards until two groups are left, the smaller first."""
    groups = [{card} for card in centres]
    gaps = sorted((abs(centres[a] - centres[b]), a, b) for a, b in combinations(centres, 2))
    widest = 0.0
    for gap, a, b in gaps:
        joined = [group for group in groups if group & {a, b}]
        if len(joined) == 2:
            if len(groups) == 2:
                return sorted(groups, key=len) if gap > CLEAR_GAP * widest else None
            groups = [group for group in groups if group not in joined] + [joined[0] | joined[1]]
            widest = gap
    return None
