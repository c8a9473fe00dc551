"""What the books should say, given the chips and what people told them."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from tests.simulator.model.reckoner import SEED, run_meter

DAY = timedelta(days=1)


class TableDay(NamedTuple):
    win: int
    variance: int
    rake: int


@dataclass
class Books:
    trays: dict  # by table
    rounds: list = field(default_factory=list)  # those booked, in the order of booking
    closed_through: date = date.min
    signed_off: dict = field(default_factory=dict)  # each table day, as it was at its close
    adjusted: Counter = field(default_factory=Counter)  # the meter, by the round that came before

    def is_closed(self, day):
        return day <= self.closed_through

    def open_day(self, day, today):
        """Where something of `day` is booked."""
        return max(today, self.closed_through + DAY) if self.is_closed(day) else day

    def book(self, round, day):
        round.day, round.counts = day, not round.play.void
        if round.play.wins_from_meter and self._metered():
            round.meter_lag = self.meter() - round.play.meter
        self.rounds.append(round)

    def meter(self):
        """Counted afresh, from the meter that its first round was played at."""
        rounds = self._metered()
        meter = rounds[0].play.meter if rounds else SEED
        for round in rounds:
            shown = meter - round.meter_lag
            _, left = run_meter(round.play, shown)
            # A prize on paper leaves alone what was bet meanwhile. If it took more than is now
            # there, the house makes that good.
            meter = left + (round.meter_lag if left >= shown else max(round.meter_lag, 0))
            meter = max(meter + self.adjusted[round], 0)
        return meter

    def adjust_meter(self, cents):
        self.adjusted[self._metered()[-1]] += cents

    def _metered(self):
        return [round for round in self.rounds if "progressive" in round.play.game.side_bets]

    def table_days(self):
        """As they now stand, by day and table, for those with every closer signed."""
        return {
            (day, table): self._table_day(day, table)
            for table, tray in self.trays.items()
            for day in sorted({session.day for session in tray.sessions})
            if not (tray.session and tray.session.day == day)
        }

    def close(self, day):
        for key, line in self.table_days().items():
            if self.closed_through < key[0] <= day:
                self.signed_off[key] = line
        self.closed_through = day

    def _table_day(self, day, table):
        rounds = [r for r in self.rounds if (r.session.day, r.table) == (day, table)]
        win = self.trays[table].counted_win(day)
        paid = sum(sum(round.recorded().values()) for round in rounds)
        return TableDay(win, win + paid, sum(round.rake() for round in rounds))
