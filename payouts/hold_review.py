"""Finds holds that stray from the house's own history by more than chance explains.

A table's win is the sum of many wagers, so both its mean and its variance grow in step with its
drop. Both are measured on the house's earlier days of the same game.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from payouts import closed_runs, reconciliation, splits
from payouts.query import Query

HISTORY = timedelta(days=90)
RUN = timedelta(days=30)  # a small, steady loss shows only when days are taken together
LEAST_HISTORY = 30  # table days
ONE_IN = 1000  # how seldom chance alone lists an honest table's day

_EARLIEST = date.min + HISTORY + RUN
_NORMAL_BOUND = NormalDist().inv_cdf(1 - 1 / (2 * ONE_IN))


class Counted(NamedTuple):
    day: date
    table: str
    win_cents: int
    drop_cents: int


class Usual(NamedTuple):
    """What some history says of a game."""

    hold: float
    variance: float  # of the win, for each cent of drop
    drop_cents: int
    days: int

    def room_cents(self, drop_cents: int) -> float:
        """How far chance can take the win of so much drop from the usual."""
        # Student's t, to first order: a short history measures the variance only roughly.
        bound = _NORMAL_BOUND + (_NORMAL_BOUND**3 + _NORMAL_BOUND) / (4 * (self.days - 1))
        return bound * sqrt(self.variance * drop_cents * (1 + drop_cents / self.drop_cents))


class Stray(NamedTuple):
    first: date
    last: date
    table: str
    game: str
    win_cents: int
    drop_cents: int
    usual: Usual


class Review(NamedTuple):
    strays: list[Stray]
    not_judged: int  # table days whose game has too little history


def review(query: Query) -> Review:
    """Judges each table's day, and the 30 days up to each table's last day in the period."""
    # The history is the whole house's, whichever table is asked about.
    since = max(query.first, _EARLIEST) - HISTORY - RUN
    # From a month's start, so that a whole month's reviews share the same closed days.
    wide = replace(query, first=since.replace(day=1), filters={})
    games: dict[str, list[Counted]] = defaultdict(list)
    for game, one in chain.from_iterable(closed_runs.over(wide, _counted)):
        games[game].append(one)
    strays, not_judged = [], 0
    for game, counted in games.items():
        usual_before: dict[date, Usual | None] = {}
        for first, run in _runs(query, counted):
            if first not in usual_before:
                earliest = first - HISTORY
                usual_before[first] = usual([c for c in counted if earliest <= c.day < first])
            win, drop = sum(c.win_cents for c in run), sum(c.drop_cents for c in run)
            if (known := usual_before[first]) is None:
                not_judged += len(run) == 1
            elif abs(win - known.hold * drop) > max(known.room_cents(drop), 1):
                strays.append(Stray(run[0].day, run[-1].day, run[0].table, game, win, drop, known))
    return Review(sorted(strays, key=lambda one: (one.last, one.table, one.first)), not_judged)


def _counted(query: Query) -> list[tuple[str, Counted]]:
    """Each with its game."""
    return [
        (game, Counted(line.day, line.table, line.win, line.drop))
        for game, line in splits.by_game(query, reconciliation.table_days(query))
        if line.is_reckoned and line.drop and not line.is_adjustment
    ]


def usual(history: Sequence[Counted]) -> Usual | None:
    if len(history) < LEAST_HISTORY:
        return None
    drop = sum(one.drop_cents for one in history)
    hold = sum(one.win_cents for one in history) / drop
    squares = sum((one.win_cents - hold * one.drop_cents) ** 2 / one.drop_cents for one in history)
    return Usual(hold, squares / (len(history) - 1), drop, len(history))


def _runs(query: Query, counted: list[Counted]) -> Iterator[tuple[date, list[Counted]]]:
    """Each run of days to judge, after the day on which its history ends."""
    latest: dict[str, date] = {}
    for one in counted:
        if query.has_day(one.day) and query.filters.get("table", one.table) == one.table:
            latest[one.table] = one.day
            yield one.day, [one]
    for table, last in latest.items():
        run = [one for one in counted if one.table == table and last - RUN < one.day <= last]
        if len(run) > 1:
            yield run[0].day, run
