"""3 Card Pai Gow, exactly: every hand's best play against every hand that the dealer can hold."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np

from paigow.cards import ACE, RANK, Cards, card_of
from paigow.classes import classes
from paigow.odds.outcomes import Figures, Referee, after_commission
from paigow.rules import RuleSet
from paigow.setting import Setting, splits
from paigow.showdown import pays_trips


@dataclass(frozen=True, slots=True)
class Play:
    """One way to set a hand."""

    low: int  # the rank that goes low
    figures: Figures


@dataclass(frozen=True, slots=True)
class ThreeCardHand:
    ranks: tuple[int, ...]  # highest first
    chance: float
    plays: dict[int, Play]  # the legal ones, by their low rank
    house_way: Play
    best: Play  # the house way's, unless another is better

    @property
    def gain(self) -> float:
        return self.house_way.figures.edge - self.best.figures.edge


@lru_cache(maxsize=16)
def hands(rules: RuleSet) -> tuple[ThreeCardHand, ...]:
    """The 455 hands, lowest first. Suits never matter to the main wager."""
    dealer = _Dealer(rules)
    in_shoe = 4 * rules.decks
    found = []
    for ranks in combinations_with_replacement(range(ACE, 1, -1), 3):
        cards = example(ranks)
        legal = [Setting(*split) for split in splits(cards) if not rules.setter.is_foul(*split)]
        plays = {RANK[s.low[0]]: Play(RANK[s.low[0]], dealer.against(s)) for s in legal}
        way = plays[RANK[rules.setter.set(cards).low[0]]]
        best = min(way, *plays.values(), key=lambda play: round(play.figures.edge, 12))
        ways = prod(comb(in_shoe, count) for count in Counter(ranks).values())
        found.append(ThreeCardHand(ranks, ways / comb(13 * in_shoe, 3), plays, way, best))
    return tuple(reversed(found))


def example(ranks: tuple[int, ...]) -> Cards:
    return tuple(card_of(rank, suit) for suit, rank in enumerate(ranks))


def overall(played: list[tuple[ThreeCardHand, Play]]) -> Figures:
    """The outcome table of a strategy: a play for each hand."""
    return Figures(
        **{
            name: sum(hand.chance * getattr(play.figures, name) for hand, play in played)
            for name in ("win", "push", "lose", "edge", "trips")
        }
    )


class _Dealer:
    """Every class of hand that the dealer can hold, set the house way."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules, self.referee = rules, Referee(rules)
        every = classes(3, rules.decks, False)
        piles = [cards for cards, _ in every.each()]
        strengths = [rules.setter.strengths(*rules.setter.set(cards)[:2]) for cards in piles]
        self.low, self.high = np.array(strengths, dtype=np.int32).T
        self.pushes = np.array([rules.pushes_on(cards) for cards in piles])
        self.counts, self.ranks = every.counts, np.array(RANK)[every.examples]

    def against(self, setting: Setting) -> Figures:
        rules, cards = self.rules, setting.low + setting.high
        # Dealing the dealer first, weigh each hand by the ways left to deal the player's ranks.
        weights = self.counts.astype(float)
        for rank, count in Counter(RANK[card] for card in cards).items():
            ways = np.array([comb(4 * rules.decks - gone, count) for gone in range(4)])
            weights *= ways[(self.ranks == rank).sum(axis=1)]
        weights /= weights.sum()

        low, high = np.array(rules.setter.strengths(setting.low, setting.high), dtype=np.int32)
        gross = self.referee(low, high, self.low, self.high)
        trips = pays_trips(cards, rules)
        if trips:
            gross = np.full_like(gross, rules.trips_pay)
        gross[self.pushes] = 0
        won = float(weights @ (gross > 0))
        return Figures(
            win=0 if trips else won,
            push=float(weights @ (gross == 0)),
            lose=float(weights @ (gross < 0)),
            edge=-float(weights @ after_commission(gross, rules)),
            trips=won if trips else 0,
        )
