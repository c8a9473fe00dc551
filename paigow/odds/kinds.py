"""Sorts every hand by which of some patterns it matches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from paigow.cards import JOKER, RANK, SUIT, Cards
from paigow.classes import Classes, classes, split
from paigow.patterns import Holding, Pattern, holdings

Matches: TypeAlias = tuple[bool, ...]


class Draw(NamedTuple):
    """So many cards from a shoe."""

    size: int
    decks: int
    joker: bool


class HandKind(NamedTuple):
    example: Cards
    hands: int


class Family(NamedTuple):
    """Classes that only a pattern with `plus` cards can tell apart."""

    held: set[Holding]
    members: Classes

    @property
    def whole(self) -> HandKind:
        return HandKind(tuple(self.members.examples[0].tolist()), int(self.members.counts.sum()))


@lru_cache(maxsize=8)
def families(draw: Draw) -> list[Family]:
    every = classes(*draw)
    numbers: dict[frozenset[Holding], int] = {}
    held = [numbers.setdefault(frozenset(holdings(c)), len(numbers)) for c, _ in every.each()]
    names = list(numbers)

    # All else that a pattern can ask: the top card, the joker, and whether the rest are one suit.
    is_joker, suits = every.examples == JOKER, np.array(SUIT)[every.examples]
    top = np.array(RANK)[every.examples].max(axis=1)
    one_suit = ((suits == suits[:, :1]) | is_joker).all(axis=1)
    keys = np.array(held) << 6 | top << 2 | is_joker.any(axis=1) << 1 | one_suit
    return [
        Family(set(names[key >> 6]), Classes(*(column[keys == key] for column in every)))
        for key in np.unique(keys).tolist()
    ]


def matches(patterns: Sequence[Pattern], cards: Cards, held: set[Holding] | None = None) -> Matches:
    held = held or holdings(cards)
    return tuple(pattern.matches(cards, held) for pattern in patterns)


def kinds(patterns: Sequence[Pattern], draw: Draw) -> dict[Matches, HandKind]:
    """How many hands match just these patterns, for each combination that occurs."""
    examples: dict[Matches, Cards] = {}
    counts: Counter[Matches] = Counter()
    for family in families(draw):
        for cards, count in _told_apart(family, patterns, draw):
            key = matches(patterns, cards, family.held)
            examples.setdefault(key, cards)
            counts[key] += count
    return {key: HandKind(examples[key], count) for key, count in counts.items()}


def _told_apart(
    family: Family, patterns: Sequence[Pattern], draw: Draw
) -> Iterator[tuple[Cards, int]]:
    """The family in pieces, small enough that each pattern matches all of a piece or none."""
    extras = [(p.plus, p.suited) for p in patterns if p.plus and p.holds in family.held]
    if not extras:
        yield family.whole
        return
    # Only seven cards leave two over, and so only they can hold two suited extras.
    pairs = [ranks for ranks, suited in extras if suited and len(ranks) == 2 and draw.size == 7]
    for cards, count in family.members.each():
        ranks = {RANK[card] for card in cards}
        if watched := [pair for pair in pairs if ranks.issuperset(pair)]:
            yield from split(cards, watched)
        else:
            yield cards, count
