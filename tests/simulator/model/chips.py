"""The physical chips: each table's tray and drop box, and what each round moved."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime

from tests.simulator.model.reckoner import Play, dues

# Enough that no run of jackpots empties a tray.
FLOAT = 2_000_000_00


@dataclass
class Session:
    """A tray from its opener to its closer. Its counts are the true ones."""

    day: date
    opener: int
    closer: int | None = None
    from_cage: int = 0  # fills less credits
    box: int = 0
    paper: Counter = field(default_factory=Counter)  # the markers and coupons in the box
    kept: int = 0  # prizes that were won, and whose chips are still in the tray


@dataclass(eq=False)
class Round:
    id: str
    table: str
    session: Session
    play: Play
    dealer: str
    at: datetime
    stage: str = "dealt"  # then "settled" and "over"
    purses: Counter = field(default_factory=Counter)  # by seat: what its player has gained
    fees_first: dict = field(default_factory=dict)  # by seat: collected before the dice
    noted: Counter = field(default_factory=Counter)  # overpayments that the books were told of
    hidden: Counter = field(default_factory=Counter)  # and those that they were not
    slip_meter: int | None = None  # what its slip says, if it was booked at another meter
    off_meter: Counter = field(default_factory=Counter)  # the prizes' overpayments from that
    day: date | None = None  # where it is booked, once it is
    counts: bool = True  # toward that day's rounds
    meter_lag: int = 0  # what the meter gained between a prize on paper and its booking

    def recorded(self):
        """What the books should say that each seat was paid."""
        due = dues(self.play)
        return {seat: due[seat].total + self.noted[seat] + self.off_meter[seat] for seat in due}

    def book_at(self, meter):
        """Its Settle came late, and the meter that the dealer paid from may have moved."""
        paid, self.slip_meter, self.play.meter = dues(self.play), self.play.meter, meter
        self.off_meter.update({s: paid[s].total - due.total for s, due in dues(self.play).items()})

    def own_up(self):
        self.noted.update(self.hidden)
        self.hidden.clear()

    def rake(self):
        return sum(due.rake for due in dues(self.play).values())


@dataclass(eq=False)
class Transfer:
    table: str
    cents: int  # to the table: a credit's is negative
    url: str
    steps: int = 0  # of issued, carried and received

    @property
    def is_due_at_table(self):
        return self.steps == (2 if self.cents > 0 else 0)


@dataclass
class Tray:
    cents: int = FLOAT
    sessions: list = field(default_factory=list)
    drops: dict = field(default_factory=dict)  # by day, as the count room entered them

    @property
    def session(self):
        """The one that is open, if any."""
        return next((session for session in self.sessions[-1:] if session.closer is None), None)

    def open(self, day):
        """A table never goes back a day, even if the clock does."""
        latest = max([day, *(session.day for session in self.sessions)])
        self.sessions.append(Session(latest, self.cents))

    def sessions_of(self, day):
        return [session for session in self.sessions if session.day == day]

    def pay(self, round, seat, cents):
        """Moves chips to a seat, or from it if `cents` is negative."""
        self.cents -= cents
        round.purses[seat] += cents

    def keep(self, cents):
        """A prize stays in the tray; or, if `cents` is negative, is paid from it at last."""
        self.cents += cents
        if cents:
            self.session.kept += cents

    def boxed(self, day):
        return sum(session.box for session in self.sessions_of(day))

    def paper(self, day):
        return sum((session.paper for session in self.sessions_of(day)), Counter())

    def counted_win(self, day):
        gained = sum(s.closer - s.opener - s.from_cage - s.kept for s in self.sessions_of(day))
        return gained + self.drops.get(day, 0)
