"""The seven-card main wager, by seeded simulation.

Each shuffle deals seven piles, and each pile takes a turn as the bank against the other six. That
gives 42 showdowns for seven hands set, and most of the luck cancels, since a pile that wins as a
player also wins as the bank. Showdowns of one deal are not independent, so the standard error is
taken over whole deals.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from paigow.cards import DECK
from paigow.houseway import HouseWay
from paigow.odds import best_play, lookup
from paigow.odds.lookup import Hands, Numbers
from paigow.odds.outcomes import (
    Banking,
    Figures,
    MainOdds,
    Player,
    Progress,
    Referee,
    Strengths,
    after_commission,
)
from paigow.patterns import Reading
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
    # Sorting by random tags is several times as fast as NumPy's own shuffle of short rows.
    tags = generator.integers(1 << 32, size=(deals, len(DECK)), dtype=np.uint32)
    decks = (np.sort(tags << 6 | np.array(DECK, dtype=np.uint32)) & 63).astype(np.int8)
    return decks[:, : PILES * 7].reshape(deals, PILES, 7)


class Showdowns:
    """Results by bank, opponent and deal: 1, 0 or -1 to the opponent.

    Deals come last because NumPy is fast only along a long last axis.
    """

    def __init__(self, rules: RuleSet, hands: Hands) -> None:
        self.rules, self.referee = rules, Referee(rules)
        hands = hands.swapaxes(0, 1)
        self.numbers: Numbers = lookup.class_numbers(hands)
        self.plays = np.ones(self.numbers.shape, dtype=np.int8)
        if rules.push_on:
            self.plays[
                lookup.matching(rules.push_on, Reading(rules.setter), hands, self.numbers)
            ] = 0

    def between(self, player: HouseWay, bank: HouseWay) -> NDArray[np.int8]:
        low, high = self._set(player)
        return self._against(low[OPPONENTS], high[OPPONENTS], self._set(bank))

    def best_plays(self, bank: HouseWay) -> NDArray[np.int8]:
        if self.rules.face_up:
            return self.best_replies(bank)
        low, high = best_play.best_strengths(self.rules)[:, self.numbers]
        return self._against(low[OPPONENTS], high[OPPONENTS], self._set(bank))

    def best_replies(self, bank: HouseWay) -> NDArray[np.int8]:
        banks = self._set(bank)
        lows, highs = np.split(lookup.replies(self.rules.ranking)[self.numbers], 2)
        beating = sum((low[OPPONENTS] > banks[0][:, None]).view(np.int8) for low in lows)
        # One of three is as good as any: the last low that beats the bank's, the next, which may
        # copy it, and whatever leaves the best high.
        last, piles = len(lows) - 1, np.arange(self.numbers.size).reshape(PILES, -1)[OPPONENTS]
        results = []
        for choice in (beating - 1, beating, last):
            places = np.clip(choice, 0, last).astype(np.intp) * self.numbers.size + piles
            results.append(self._against(lows.take(places), highs.take(places), banks))
        best: NDArray[np.int8] = np.max(results, axis=0)
        return best

    def _set(self, way: HouseWay) -> Strengths:
        return lookup.house_way(setter(way, self.rules.ranking))[self.numbers]

    def _against(self, low: Strengths, high: Strengths, banks: Strengths) -> NDArray[np.int8]:
        return self.referee(low, high, *banks[:, :, None]) * self.plays[:, None]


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
        wins, losses = _by_deal(results > 0), _by_deal(results < 0)
        self.wins += int(wins.sum())
        self.losses += int(losses.sum())
        self.played += results.size
        self.net.add((after_commission(wins, rules) - losses) / OPPONENTS.size)

    def figures(self) -> Figures:
        win, lose = self.wins / self.played, self.losses / self.played
        return Figures(win, 1 - win - lose, lose, -self.net.value, self.net.error)


def simulate(
    rules: RuleSet,
    way: Player = None,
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
    house, best = rules.house_way, way == "best" or (rules.face_up and way is None)
    own = way if isinstance(way, HouseWay) else house
    banked = _when_a_player_banks(rules)
    generator, done = np.random.default_rng(seed), 0
    player, copier, banker = _Tally(), _Tally(), _Tally()
    banks: defaultdict[int, _Mean] = defaultdict(_Mean)
    wanted = deals
    while done < wanted:
        size = min(BATCH, wanted - done)
        dealt = shuffle(generator, size)
        showdowns = Showdowns(rules, dealt)
        results = showdowns.between(own, house)
        if best:
            copier.add(results, rules)
        player.add(showdowns.best_plays(house) if best else results, rules)
        if rules.banking != "house":
            against = showdowns if banked is rules else Showdowns(banked, dealt)
            # A face-up banker is bound to the house way, and meets the best replies.
            won = -(against.best_replies(house) if rules.face_up else against.between(house, own))
            banker.add(won, banked)
            for hands, net in enumerate(_banking(won, banked), 1):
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


def _when_a_player_banks(rules: RuleSet) -> RuleSet:
    if rules.player_bank_commission is None:
        return rules
    changed = {"commission": rules.player_bank_commission, "push_on": None}
    return RuleSet.read(rules.to_json() | changed)


def _banking(won: NDArray[np.int8], rules: RuleSet) -> Iterator[NDArray[np.float64]]:
    """For each deal, a banker's mean net against one hand, then two, up to a full table."""
    # Only the commission depends on who plays together, so all six opponents give the gross.
    each = _by_deal(won) / OPPONENTS.size
    gross = np.zeros_like(won[:, :1])
    # The other seats, and the house's own hand where it plays one.
    for hands in range(1, rules.seats + (rules.banking != "players")):
        gross += won[:, hands - 1 : hands]
        # Against one hand, every opponent is a table of its own.
        tables = gross if hands > 1 else won
        wins = _by_deal(np.maximum(tables, 0)) / tables[..., 0].size
        yield hands * each - (wins - after_commission(wins, rules))


def _by_deal(results: NDArray[Any]) -> NDArray[np.int8]:
    """A deal has 42 showdowns, so its total fits in a byte."""
    totals: NDArray[np.int8] = results.sum(axis=(0, 1), dtype=np.int8)
    return totals
