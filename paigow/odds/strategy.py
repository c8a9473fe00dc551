"""The best play of seven cards as a person can learn it: where it leaves the house way."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from paigow.cards import ACE, Cards, card_of
from paigow.holdings import runs
from paigow.odds import best_play, lookup
from paigow.odds.best_play import BankHands
from paigow.rules import RuleSet
from paigow.setting import Setting

_RANKS = range(ACE, 1, -1)


@dataclass(frozen=True, slots=True)
class Departure:
    """The hands that one rule of the house way sets, and that the best play sets otherwise."""

    rule: str
    chance: float
    gain: float  # what they take off the edge
    # Of those hands, the one that matters most: each setting is its low and then its high.
    house_way: Cards
    best: Cards


@dataclass(frozen=True, slots=True)
class TwoPairs:
    higher: int
    lower: int
    # The weakest low with which they stay together. None if they always split, and empty if never.
    keep_with: tuple[int, ...] | None


@dataclass(frozen=True, slots=True)
class Strategy:
    departures: tuple[Departure, ...]  # the most valuable first
    two_pairs: tuple[TwoPairs, ...]


def strategy(rules: RuleSet) -> Strategy:
    bank = best_play.bank_hands(rules)
    pairs = [_two_pairs(higher, lower, bank) for higher, lower in combinations(_RANKS, 2)]
    return Strategy(_departures(rules, bank), tuple(pairs))


def _departures(rules: RuleSet, bank: BankHands) -> tuple[Departure, ...]:
    hands, counts = lookup.every_class()
    chances = counts / counts.sum()
    copied = lookup.house_way(rules.setter)[np.arange(len(hands))]
    better_by = bank.worth(*best_play.best_strengths(rules)) - bank.worth(*copied)
    by_rule = defaultdict(list)
    for number in np.flatnonzero(better_by > 1e-9).tolist():
        by_rule[rules.setter.set(hands[number].tolist()).rule].append(number)
    found = []
    for rule, numbers in by_rule.items():
        gains = chances[numbers] * better_by[numbers]
        cards = tuple(sorted(hands[numbers[gains.argmax()]].tolist(), reverse=True))
        way, best = rules.setter.set(cards), best_play.advise(cards, rules).setting
        chance, gain = float(chances[numbers].sum()), float(gains.sum())
        found.append(Departure(rule, chance, gain, way.low + way.high, best.low + best.high))
    return tuple(sorted(found, key=lambda departure: -departure.gain))


def _two_pairs(higher: int, lower: int, bank: BankHands) -> TwoPairs:
    """For hands with no joker, straight or flush."""
    top, under = (card_of(higher, 0), card_of(higher, 1)), (card_of(lower, 2), card_of(lower, 3))
    keep_with = None
    # From the best low down, each with the best third card, which favours the split.
    for ranks in combinations([rank for rank in _RANKS if rank not in (higher, lower)], 3):
        singles = tuple(card_of(rank, suit) for suit, rank in enumerate(ranks))
        if ranks[:2] == keep_with or runs(top + under + singles):
            continue
        kept, split = Setting(singles[:2], top + under + singles[2:]), Setting(under, top + singles)
        if bank.worth_of(kept) <= bank.worth_of(split):
            return TwoPairs(higher, lower, keep_with)
        keep_with = ranks[:2]
    return TwoPairs(higher, lower, ())
