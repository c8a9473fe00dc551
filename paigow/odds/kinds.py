"""Sorts every hand by which of some patterns it matches."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np

from paigow.cards import JOKER, RANK, SUIT, Cards, card_of
from paigow.classes import Classes, classes, split
from paigow.holdings import Holding, holdings
from paigow.patterns import Pattern, Reading

Matches: TypeAlias = tuple[bool, ...]
_SPADES, _HEARTS = 0, 1


class Draw(NamedTuple):
    """So many cards from a shoe."""

    size: int
    decks: int
    joker: bool


class HandKind(NamedTuple):
    example: Cards
    hands: int


class Family(NamedTuple):
    """Classes that only a pattern about two of the cards can tell apart."""

    held: set[Holding]
    members: Classes

    @property
    def whole(self) -> HandKind:
        return HandKind(tuple(self.members.examples[0].tolist()), int(self.members.counts.sum()))


@lru_cache(maxsize=8)
def families(draw: Draw, wild: bool) -> list[Family]:
    every = classes(*draw)
    numbers: dict[frozenset[Holding], int] = {}
    held = [numbers.setdefault(frozenset(holdings(c, wild)), len(numbers)) for c, _ in every.each()]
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


def matches(
    patterns: Sequence[Pattern], cards: Cards, reading: Reading, held: set[Holding] | None = None
) -> Matches:
    held = held or holdings(cards, reading.wild)
    return tuple(pattern.matches(cards, reading, held) for pattern in patterns)


def kinds(patterns: Sequence[Pattern], draw: Draw, reading: Reading) -> dict[Matches, HandKind]:
    """How many hands match just these patterns, for each combination that occurs."""
    examples: dict[Matches, Cards] = {}
    counts: Counter[Matches] = Counter()
    for cards, count, held in _pieces(patterns, draw, reading):
        key = matches(patterns, cards, reading, held)
        examples.setdefault(key, cards)
        counts[key] += count
    return {key: HandKind(examples[key], count) for key, count in counts.items()}


def can_be_counted(patterns: Sequence[Pattern]) -> bool:
    """Classes know nothing of colours, so colours are counted only where nothing else is asked."""
    asked = {name for pattern in patterns for name in pattern.to_json()}
    return "of_one_colour" not in asked or asked <= {"of_one_colour", "colour", "joker"}


def _pieces(
    patterns: Sequence[Pattern], draw: Draw, reading: Reading
) -> Iterator[tuple[Cards, int, set[Holding] | None]]:
    if any(pattern.of_one_colour for pattern in patterns):
        yield from ((cards, count, None) for cards, count in _by_colour(draw))
        return
    for family in families(draw, reading.wild):
        yield from ((*piece, family.held) for piece in _told_apart(family, patterns, draw))


def _by_colour(draw: Draw) -> Iterator[tuple[Cards, int]]:
    """An example and a count for each number of red cards, with the joker and without."""
    half = 26 * draw.decks
    for jokers in range(draw.joker + 1):
        for red in range(draw.size - jokers + 1):
            suits = [_HEARTS] * red + [_SPADES] * (draw.size - jokers - red)
            cards = (
                *(card_of(rank, suit) for rank, suit in enumerate(suits, 2)),
                *[JOKER] * jokers,
            )
            yield cards, comb(half, red) * comb(half, len(suits) - red)


def _told_apart(
    family: Family, patterns: Sequence[Pattern], draw: Draw
) -> Iterator[tuple[Cards, int]]:
    """The family in pieces, small enough that each pattern matches all of a piece or none."""
    extras = [(p.plus, p.suited) for p in patterns if p.plus and p.holds in family.held]
    paired = "pair" in family.held and any(p.with_pair and p.holds in family.held for p in patterns)
    if not (extras or paired or any(pattern.low_top for pattern in patterns)):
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
