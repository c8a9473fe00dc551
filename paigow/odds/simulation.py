"""The seven-card main wager, by seeded simulation.

Each shuffle deals seven piles, and each pile takes a turn as the bank against the other six. That
gives 42 showdowns for seven hands set, and most of the luck cancels, since a pile that wins as a
player also wins as the bank. Showdowns of one deal are not independent, so the standard error is
taken over whole deals.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

import numpy as np
from numpy.typing import NDArray

from paigow.houseway import HouseWay
from paigow.odds import lookup
from paigow.odds.lookup import Hands, Numbers
from paigow.odds.outcomes import Banking, Figures, MainOdds, Progress, Referee, after_commission
from paigow.rules import RuleSet
from paigow.setting import setter

PILES: Final = 7
BATCH: Final = 10_000
DEALS: Final = 500_000
ERROR: Final = 0.0004

# For each pile as the bank, the piles that play against it.
OPPONENTS: Final = (np.arange(PILES)[:, None] + np.arange(1, PILES)) % PILES


def shuffle(generator: np.random.Generator, deals: int) -> Hands:
    """Cards by deal, pile and place."""
    decks = generator.permuted(np.tile(np.arange(53, dtype=np.int8), (deals, 1)), axis=1)
    return decks[:, : PILES * 7].reshape(deals, PILES, 7)


class Showdowns:
    """Results by deal, bank and opponent: 1, 0 or -1 to the opponent."""

    def __init__(self, rules: RuleSet, hands: Hands) -> None:
        self.rules, self.referee = rules, Referee(rules)
        self.numbers: Numbers = lookup.class_numbers(hands)
        self.plays = np.ones((*self.numbers.shape, 1), dtype=np.int8)
        if rules.push_on:
            self.plays[lookup.matching(rules.push_on, hands, self.numbers)] = 0

    def between(self, player: HouseWay, bank: HouseWay) -> NDArray[np.int8]:
        return self._against(self._set(player), self._set(bank))

    def best_replies(self, bank: HouseWay) -> NDArray[np.int8]:
        banks, replies = self._set(bank), lookup.replies(self.rules.ranking)[self.numbers]
        # Strengths of zero only fill out a row, and they lose to anything.
        used = np.flatnonzero(replies.any(axis=(0, 1)))[::2]
        results = [self._against(replies[..., place : place + 2], banks) for place in used]
        best: NDArray[np.int8] = np.max(results, axis=0)
        return best

    def _set(self, way: HouseWay) -> NDArray[np.int32]:
        return lookup.house_way(setter(way, self.rules.ranking))[self.numbers]

    def _against(self, players: NDArray[np.int32], banks: NDArray[np.int32]) -> NDArray[np.int8]:
        low, high = (players[..., half].take(OPPONENTS, axis=1) for half in (0, 1))
        return self.referee(low, high, banks[..., :1], banks[..., 1:]) * self.plays


class _Mean:
    """A running mean, with its standard error, of one figure for each deal."""

    def __init__(self) -> None:
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def add(self, figures: NDArray[np.float64]) -> None:
        self.count += len(figures)
        self.total += float(figures.sum())
        self.squares += float(np.square(figures).sum())

    @property
    def value(self) -> float:
        return self.total / self.count

    @property
    def error(self) -> float:
        return float(np.sqrt(max(self.squares / self.count - self.value**2, 0) / self.count))


class _Tally:
    """One side's results."""

    def __init__(self) -> None:
        self.wins = self.losses = self.played = 0
        self.net = _Mean()

    def add(self, results: NDArray[np.int8], rules: RuleSet) -> None:
        by_deal = results.reshape(len(results), -1)
        wins, losses = (by_deal > 0).sum(axis=1), (by_deal < 0).sum(axis=1)
        self.wins += int(wins.sum())
        self.losses += int(losses.sum())
        self.played += results.size
        self.net.add((after_commission(wins, rules) - losses) / by_deal.shape[1])

    def figures(self) -> Figures:
        win, lose = self.wins / self.played, self.losses / self.played
        return Figures(win, 1 - win - lose, lose, -self.net.value, self.net.error)


def simulate(
    rules: RuleSet,
    way: HouseWay | None = None,
    *,
    deals: int = DEALS,
    error: float = ERROR,
    seed: int = 0,
    progress: Progress | None = None,
) -> MainOdds:
    """A player who sets by `way`, against hands set by the game's own house way.

    Without `way` the player copies the house, or in a face-up game makes the best reply. It runs
    for `deals` deals, and on from there until the edge's standard error is down to `error`.
    """
    house, best = rules.house_way, rules.face_up and way is None
    own = way or house
    generator, done = np.random.default_rng(seed), 0
    player, copier, banker = _Tally(), _Tally(), _Tally()
    banks: defaultdict[int, _Mean] = defaultdict(_Mean)
    wanted = deals
    while done < wanted:
        size = min(BATCH, wanted - done)
        showdowns = Showdowns(rules, shuffle(generator, size))
        results = showdowns.between(own, house)
        if best:
            copier.add(results, rules)
        player.add(showdowns.best_replies(house) if best else results, rules)
        if rules.banking != "house":
            won = -(results if own == house else showdowns.between(house, own))
            banker.add(won, rules)
            for hands, net in enumerate(_banking(won, rules), 1):
                banks[hands].add(net)
        done += size
        wanted = max(deals, int(np.ceil(done * (player.net.error / error) ** 2)))
        if progress:
            progress(min(done / wanted, 1))

    return MainOdds(
        way="best" if best else own.name,
        against=house.name,
        player=player.figures(),
        house_way=copier.figures() if best else None,
        banker=banker.figures() if banker.played else None,
        banking=tuple(
            Banking(hands, net.value, net.value - player.net.value, net.error)
            for hands, net in banks.items()
        ),
        deals=done,
        seed=seed,
    )


def _banking(won: NDArray[np.int8], rules: RuleSet) -> Iterator[NDArray[np.float64]]:
    """For each deal, a banker's mean net against one hand, then two, up to a full table."""
    # Only the commission depends on who plays together, so all six opponents give the gross.
    each = won.reshape(len(won), -1).mean(axis=1)
    gross = np.zeros(won.shape[:2], dtype=np.int8)
    # The other seats, and the house's own hand where it plays one.
    for hands in range(1, rules.seats + (rules.banking != "players")):
        gross += won[..., hands - 1]
        # Against one hand, every opponent is a table of its own.
        wins = np.maximum(gross if hands > 1 else won.reshape(len(won), -1), 0).mean(axis=1)
        yield hands * each - (wins - after_commission(wins, rules))
