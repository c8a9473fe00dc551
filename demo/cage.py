"""The demo's fills and credits, its table that is counted each shift, and the pit's decisions."""

from datetime import date, datetime, time, timedelta
from random import Random

from django.utils import timezone

from casino.models import House, Role, Staff
from demo import patrons
from payouts import cage, chips, days, drop, figures, meter_adjustments, transfers
from payouts.chips import Kind, Signers
from payouts.query import Query
from tables.live import limits

SHIFT = timedelta(hours=8)


def staff(role: Role) -> list[Staff]:
    return list(Staff.objects.filter(role=role))


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time(House.get().day_starts)))


def stack(cents: int) -> dict[int, int]:
    """A tray's worth of chips: some of each colour, and not only the largest."""
    counts = {}
    for value in (500_00, 100_00, 25_00, 5_00):
        counts[value] = cents * 6 // 10 // value if value > 5_00 else cents // value
        cents -= counts[value] * value
    for value in (1_00, 25, chips.LOOSE):
        counts[value], cents = divmod(cents, value)
    return counts


def transfer(table: str, kind: Kind, cents: int, at: datetime, steps: int = 3) -> None:
    """Asks for a fill or a credit, and takes so many of its steps."""
    asker, receiver = staff(Role.PIT)[:2]
    asked = cage.ask(table, kind, stack(cents), asker, at=at)
    for minutes, step in enumerate(transfers.STEPS[:steps], 1):
        role, then = transfers.signer_of(asked, step), at + timedelta(minutes=2 * minutes)
        if role == Role.PIT:
            cage.sign_at_table(asked, Signers(staff(Role.DEALER)[0], receiver, at=then))
        else:
            cage.sign(asked, step, staff(role)[0], then)


class ShiftCounts:
    """Counts one table at each change of shift. A count holds the rounds booked before it."""

    def __init__(self, rng: Random, table: str, first_round_at: datetime) -> None:
        self.rng, self.table, self.house = rng, table, House.get()
        self.began = start_of(days.gaming_day(first_round_at, self.house))
        self.cents = 50_000_00  # the tray, apart from what it has won
        self._sign(Kind.OPENER, self.cents)

    def catch_up(self, now: datetime) -> None:
        while self.began + SHIFT <= now:
            day = days.gaming_day(self.began, self.house)
            shift = days.shift_at(self.began, self.house)
            dropped = self.rng.randrange(500_00, 1_300_00, 20_00) * (day < days.today(self.house))
            self.began, self.cents = self.began + SHIFT, self.cents - dropped
            ever = Query(date.min, date.max, filters={"table": self.table})
            self._sign(Kind.CLOSER, self.cents + figures.total_of(ever, figures.RECORDED))
            if dropped:
                patrons.sell_chips(self.rng, self.table, day, dropped)
                count = drop.DropCount(
                    self.table, day, dropped, "", shift, drop.Kinds(dropped, 0, 0)
                )
                drop.book([count], staff(Role.ACCOUNTING)[0].username)

    def _sign(self, kind: Kind, cents: int) -> None:
        signed = Signers(staff(Role.DEALER)[0], staff(Role.PIT)[0], at=self.began)
        chips.sign(self.table, kind, stack(cents), signed, carry_on=kind == Kind.CLOSER)


def leave_work_in_hand() -> None:
    """A fill is on its way, a credit is asked for, a minimum is raised and a meter adjusted."""
    now, (boss, other) = timezone.now(), staff(Role.PIT)[:2]
    transfer("T2", Kind.FILL, 5_000_00, now - timedelta(minutes=5), steps=2)
    transfer("T4", Kind.CREDIT, 1_000_00, now, steps=0)
    limits.post("T3", boss, 25_00, 1_000_00, keeps_minimum=True)
    reason = "The balance of a progressive that was withdrawn"
    meter_adjustments.adjust("progressive", 1_250_00, reason, boss, other)
