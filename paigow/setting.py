"""Sets a hand the house way.

>>> from paigow import cards, catalog
>>> setting = catalog.game("standard").setter.set(cards.parse("Ks Kd 7h 7c As 4d 2s"))
>>> cards.show(setting.low)
'7c 7h'
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from paigow.cards import DECK, JOKER, RANK, Card, Cards, show
from paigow.errors import BadInput
from paigow.houseway import SHAPES, HouseWay, Rule, low_size
from paigow.patterns import runs
from paigow.ranks import MADE, Ranking, Strength, category_of, short_strength


class Setting(NamedTuple):
    low: Cards
    high: Cards
    rule: str = ""  # the house way's sentence, where the house way set it


def splits(cards: Sequence[Card]) -> Iterator[tuple[Cards, Cards]]:
    """Every way to part a hand into a low and a high, fouls included."""
    size = low_size(len(cards))
    # Combinations come in order, so the complements are those of the other size, backwards.
    highs = reversed(list(combinations(cards, len(cards) - size)))
    return zip(combinations(cards, size), highs, strict=True)


class _Hand:
    """A hand's parts, named as the house way's rules name them."""

    def __init__(self, cards: Cards, ranking: Ranking) -> None:
        self.cards = cards
        self.ranking = ranking
        self.ranks = [RANK[card] for card in cards]
        counted = sorted({(self.ranks.count(rank), rank) for rank in self.ranks}, reverse=True)
        groups = [(count, rank) for count, rank in counted if count > 1]
        self.shape = SHAPES[tuple(count for count, _ in groups)]
        self.parts = {f"group{n}": rank for n, (_, rank) in enumerate(groups, 1)}
        self.parts |= {f"single{n}": rank for n, (_, rank) in enumerate(counted[len(groups) :], 1)}

    @cached_property
    def made_low(self) -> list[int] | None:
        """The ranks of the best low that leaves a straight or flush high, if there is one."""
        if len(self.cards) < 7 or not runs(self.cards):
            return None
        lows = (
            [RANK[card] for card in low]
            for low, high in splits(self.cards)
            if category_of(self.ranking.high(high)) in MADE
        )
        return max(lows, key=short_strength)

    def low_under(self, rule: Rule) -> list[int] | None:
        """The ranks that `rule` plays low, or None if it does not fit this hand."""
        if rule.shape != self.shape and not (rule.shape == "made-hand" and self.made_low):
            return None
        low = self.made_low if rule.keeps_made_hand else [self.parts.get(p, 0) for p in rule.low]
        if not low or any(low.count(rank) > self.ranks.count(rank) for rank in low):
            return None
        return low if self._meets(rule, low) else None

    def _meets(self, rule: Rule, low: list[int]) -> bool:
        when, parts = rule.when, self.parts
        for part in ("group1", "group2", "group3", "single1", "single2"):
            span = getattr(when, part)
            if span and not span.first <= parts.get(part, 0) <= span.last:
                return False
        if when.gap and parts.get("group1", 0) - parts.get("single1", 99) < when.gap:
            return False
        if when.made is not None and when.made != bool(self.made_low):
            return False
        rivals = [when.made_low_under, low if when.improves_low else None]
        return all(
            self.made_low and short_strength(self.made_low) < short_strength(rival)
            for rival in rivals
            if rival
        )


class Setter:
    """One house way under one ranking."""

    def __init__(self, way: HouseWay, ranking: Ranking) -> None:
        self.way = way
        self.ranking = ranking

    def set(self, cards: Sequence[Card]) -> Setting:
        hand = tuple(sorted(cards, reverse=True))
        if self.ranking.joker == "wild" and JOKER in hand:
            return self._set_wild(hand)
        return self._set(hand)

    def strengths(self, low: Cards, high: Cards) -> tuple[Strength, Strength]:
        return self.ranking.low(low), self.ranking.of(high)

    def is_foul(self, low: Cards, high: Cards) -> bool:
        if len(low) != low_size(self.way.cards):
            return True
        return self.ranking.low(low) > self.ranking.of(high)

    def _set(self, cards: Cards) -> Setting:
        hand = _Hand(cards, self.ranking)
        for rule in self.way.rules:
            if ranks := hand.low_under(rule):
                ranks = sorted(ranks, reverse=True)
                fits = (s for s in splits(cards) if [RANK[card] for card in s[0]] == ranks)
                low, high = max(fits, key=lambda split: self.ranking.of(split[1]))
                return Setting(low, high, rule.say)
        raise BadInput(f"house_way: no rule of {self.way.name} sets {show(cards)}")

    def _set_wild(self, cards: Cards) -> Setting:
        """Tries the joker as each card not held, and keeps the best legal split that this gives."""
        with_joker = list(splits(cards))
        choices = []
        for stand_in in (card for card in DECK if card not in cards):
            natural = (stand_in, *cards[1:])
            way = self._set(tuple(sorted(natural, reverse=True)))
            wanted = self.strengths(way.low, way.high)
            choices += [
                Setting(*split, way.rule)
                for split, twin in zip(with_joker, splits(natural), strict=True)
                if self.strengths(*twin) == wanted and not self.is_foul(*split)
            ]
        if not choices:
            raise BadInput(f"house_way: {self.way.name} fouls {show(cards)} with a wild joker")
        return max(choices, key=lambda choice: self.strengths(choice.low, choice.high))
