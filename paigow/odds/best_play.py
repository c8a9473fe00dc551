"""The setting with the best expected result against a game's house way.

With seven cards face down, each setting is weighed against every hand that the bank can hold, as
if from a full deck: the player's own cards are not taken out first.
"""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paigow.cards import RANK, Cards
from paigow.odds import lookup, three_card
from paigow.odds.lookup import Numbers
from paigow.odds.outcomes import Strengths
from paigow.patterns import Reading
from paigow.rules import RuleSet
from paigow.setting import Setting, splits
from paigow.showdown import compare, gross_cents

# Pages that ask together wait for one count, where each would slow the others with its own.
_COUNTING = threading.Lock()


class BankHands:
    """How often the bank sets each low with each high, leaving out hands that push every wager."""

    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        hands, counts = lookup.every_class()
        numbers = np.arange(len(hands))
        low, high = lookup.house_way(rules.setter)[numbers]
        chances = counts / counts.sum()
        if rules.push_on:
            chances[lookup.matching(rules.push_on, Reading(rules.setter), hands, numbers)] = 0
        self._lows, lows = np.unique(low, return_inverse=True)
        self._highs, highs = np.unique(high, return_inverse=True)
        # Row i, column j: the chance of a low among the i weakest and a high among the j weakest.
        grid = np.zeros((len(self._lows) + 1, len(self._highs) + 1))
        np.add.at(grid, (lows + 1, highs + 1), chances)
        self._under = grid.cumsum(axis=0).cumsum(axis=1)

    def worth(self, low: ArrayLike, high: ArrayLike) -> NDArray[np.float64]:
        """What a wager of 1 can expect to net with these strengths, after commission."""
        under, i, j = self._under, self._lows.searchsorted(low), self._highs.searchsorted(high)
        win = under[i, j]
        lose = under[-1, -1] - under[i, -1] - under[-1, j] + win
        if self.rules.copies == "push":
            k, m = self._lows.searchsorted(low, "right"), self._highs.searchsorted(high, "right")
            lose = lose - (under[k, m] - under[i, m] - under[k, j] + win)
        net: NDArray[np.float64] = win * (1 - float(self.rules.commission) / 100) - lose
        return net

    def worth_of(self, setting: Setting) -> float:
        return float(self.worth(*self.rules.setter.strengths(setting.low, setting.high)))

    def best_strengths(self, numbers: Numbers) -> Strengths:
        """The low's and the high's, for each class of hand."""
        lows, highs = np.split(lookup.replies(self.rules.ranking)[numbers], 2)
        best = self.worth(lows, highs).argmax(axis=0)[None]
        return np.concatenate([np.take_along_axis(each, best, 0) for each in (lows, highs)])


def bank_hands(rules: RuleSet) -> BankHands:
    """The first call for a house way takes a few seconds, and later ones none."""
    with _COUNTING:
        return _bank_hands(rules)


_bank_hands = lru_cache(maxsize=4)(BankHands)


@lru_cache(maxsize=2)
def best_strengths(rules: RuleSet) -> Strengths:
    """The best play's low and high for every class of hand, by its number."""
    bank, numbers = bank_hands(rules), np.arange(len(lookup.every_class().counts))
    return np.hstack([bank.best_strengths(some) for some in np.array_split(numbers, 30)])


class Advice(NamedTuple):
    setting: Setting
    gain: float  # over the house way, as a share of the wager


def advise(cards: Cards, rules: RuleSet, bank: Cards = ()) -> Advice:
    """The house way, unless a setting does better. Give `bank` if its hand is face up."""
    setter = rules.setter

    def worth(setting: Setting) -> float:
        if bank:
            outcome = "push" if rules.pushes_on(bank) else compare(setting, setter.set(bank), rules)
            gross = gross_cents(outcome, 1, rules)
            return gross - max(gross, 0) * float(rules.commission) / 100
        if rules.cards == 7:
            return bank_hands(rules).worth_of(setting)
        ranks = tuple(sorted((RANK[card] for card in cards), reverse=True))
        hand = next(hand for hand in three_card.hands(rules) if hand.ranks == ranks)
        return -hand.plays[RANK[setting.low[0]]].figures.edge

    way = setter.set(cards)
    legal = [Setting(*split) for split in splits(cards) if not setter.is_foul(*split)]
    best = max(way, *legal, key=lambda setting: round(worth(setting), 12))
    return Advice(best, worth(best) - worth(way))
