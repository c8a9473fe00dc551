"""Every hand, by classes whose members rank and set alike, so that 154 million become 292 thousand.

Two hands share a class if they have the same ranks, both or neither has the joker, and the same
ranks lie in the suit of their flush, if they have one.

>>> sum(count for _, count in classes(3).each())
23426
"""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb, prod
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from paigow.cards import JOKER, RANK, SUIT, Cards, card_of

# How many cards a hand holds of each of its ranks, most first: (2, 2, 1, 1, 1) is two pairs.
Sizes: TypeAlias = tuple[int, ...]
# The suits held in each of those ranks.
Suiting: TypeAlias = tuple[tuple[int, ...], ...]


class Classes(NamedTuple):
    examples: NDArray[np.int8]  # a row of cards for each class
    counts: NDArray[np.int64]  # how many hands each class holds

    def each(self) -> Iterator[tuple[Cards, int]]:
        columns = (column.tolist() for column in self.examples.T)
        return zip(zip(*columns, strict=True), self.counts.tolist(), strict=True)


@lru_cache(maxsize=8)
def classes(size: int, decks: int = 1, joker: bool = True) -> Classes:
    """The classes of `size` cards from `decks` decks, and one joker or none."""
    examples, counts = [], []
    for has_joker in (False, True) if joker else (False,):
        for sizes in _partitions(size - has_joker, 4 * decks):
            deuce_up = np.array(list(_rank_choices(sizes)), dtype=np.int8)
            spades = np.repeat(deuce_up * 4, sizes, axis=1)
            for suiting, count in _suitings(sizes, decks, has_joker):
                cards = spades + np.array(list(chain(*suiting)), dtype=np.int8)
                examples.append(np.pad(cards, ((0, 0), (0, has_joker)), constant_values=JOKER))
                counts.append(np.full(len(cards), count))
    return Classes(np.concatenate(examples), np.concatenate(counts))


def split(example: Cards, pairs: Collection[tuple[int, ...]]) -> Iterator[tuple[Cards, int]]:
    """Parts a one-deck class by whether each of these pairs of ranks is held in one suit."""
    joker = JOKER in example
    held = Counter(RANK[card] for card in example if card != JOKER)
    ranks, sizes = zip(*held.most_common(), strict=True)
    own = tuple(tuple(SUIT[c] for c in example if c != JOKER and RANK[c] == r) for r in ranks)
    watched = tuple((ranks.index(a), ranks.index(b)) for a, b in pairs if a in held and b in held)
    for suiting, count in _suitings(sizes, 1, joker, watched):
        if _flush(suiting, joker) == _flush(own, joker):
            cards = (card_of(r, s) for r, suits in zip(ranks, suiting, strict=True) for s in suits)
            yield (*cards, *[JOKER] * joker), count


def _partitions(cards: int, most: int) -> Iterator[Sizes]:
    if cards == 0:
        yield ()
    for first in range(min(cards, most), 0, -1):
        for rest in _partitions(cards - first, first):
            yield (first, *rest)


def _rank_choices(sizes: Sizes, free: tuple[int, ...] = tuple(range(13))) -> Iterator[Sizes]:
    """Every way to give the groups different ranks. Groups of one size are interchangeable."""
    alike = sizes.count(sizes[0])
    if alike == len(sizes):
        yield from combinations(free, alike)
        return
    for chosen in combinations(free, alike):
        left = tuple(rank for rank in free if rank not in chosen)
        for rest in _rank_choices(sizes[alike:], left):
            yield chosen + rest


@cache
def _suitings(
    sizes: Sizes, decks: int, joker: bool, watched: tuple[tuple[int, int], ...] = ()
) -> list[tuple[Suiting, int]]:
    """An example and a count for each way of suiting the groups that makes a difference."""
    choices = [_suit_choices(size, decks) for size in sizes]
    examples: dict[object, Suiting] = {}
    counts: Counter[object] = Counter()
    for suiting in product(*choices):
        shared = [len({*suiting[a]} & {*suiting[b]}) for a, b in watched]
        key = (_flush(suiting, joker), *shared)
        examples.setdefault(key, suiting)
        counts[key] += prod(map(dict.__getitem__, choices, suiting))
    return [(examples[key], count) for key, count in counts.items()]


def _suit_choices(size: int, decks: int) -> dict[tuple[int, ...], int]:
    """The suits that `size` cards of one rank can have, and in how many ways."""
    ways = {
        suits: prod(comb(decks, suits.count(suit)) for suit in range(4))
        for suits in combinations_with_replacement(range(4), size)
    }
    return {suits: count for suits, count in ways.items() if count}


def _flush(suiting: Suiting, joker: bool) -> tuple[int, ...] | None:
    """How many cards each group has in the suit of the flush, if there is a flush."""
    suits = list(chain(*suiting))
    longest = max(range(4), key=suits.count)
    if suits.count(longest) + joker < min(5, len(suits) + joker):
        return None
    return tuple(group.count(longest) for group in suiting)
