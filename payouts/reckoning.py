"""Each table's gaming day: the win that was counted, beside the win that was recorded."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from typing import TypeAlias

from django.db.models import Count, Sum
from django.urls import reverse
from django.utils import timezone

from casino import locks
from casino.errors import Conflict
from casino.models import House
from payouts import bookings, chain
from payouts.models import ChipSlip, ClosedDay, Drop, Explanation, Overrun
from payouts.models.ledger import ADJUSTMENT
from payouts.reports import figures
from payouts.reports.base import Query


class Status(StrEnum):
    OPEN = "Table open"
    UNCOUNTED = "No chip count"
    DROP_DUE = "Drop due"
    BALANCED = "Balanced"
    WITHIN = "Within threshold"
    UNEXPLAINED = "Explanation due"
    EXPLAINED = "Explained"
    ADJUSTMENT = "Adjustment"

    @property
    def badge(self) -> str:
        if self in (Status.OPEN, Status.ADJUSTMENT):
            return "info"
        if self in (Status.UNCOUNTED, Status.DROP_DUE):
            return "warning"
        return "error" if self == Status.UNEXPLAINED else "success"


@dataclass
class TableDay:
    """Amounts are cents, summed over the day's sessions."""

    day: date
    table: str
    # A line of its own for late rounds, corrections and recounts of days that are closed. Their
    # chips moved then, so they must not disturb this day's count.
    is_adjustment: bool = False
    slips: dict[str, int] = field(default_factory=dict)  # by kind
    sessions_open: int = 0
    drop: int | None = None
    shifts_due: list[str] = field(default_factory=list)  # where the drop is counted by shift
    rounds: int = 0
    rake: int = 0
    booked: int = 0  # the recorded win of everything filed under this day
    adjusted: int = 0  # the part of it that belongs to closed days
    counted_earlier: int = 0  # the part that was played before an earlier day's closer
    played_later: int = 0  # later days' play that came before this day's closer
    is_closed: bool = False
    threshold: int = 0
    last_explanation: Explanation | None = None

    def chips(self, kind: str) -> int:
        return self.slips.get(kind, 0)

    @property
    def has_drop(self) -> bool:
        return self.drop is not None and not self.shifts_due

    @property
    def is_reckoned(self) -> bool:
        """Until then no figure is shown, so that whoever counts the drop cannot aim at one."""
        given_up = self.is_closed and bool(self.slips)
        return self.is_adjustment or (not self.sessions_open and (self.has_drop or given_up))

    @property
    def win(self) -> int:
        kind, chips = ChipSlip.Kind, self.chips
        moved = chips(kind.CLOSER) - chips(kind.OPENER) + chips(kind.CREDIT) - chips(kind.FILL)
        return moved + (self.drop or 0)

    @property
    def recorded(self) -> int:
        return self.booked - self.adjusted - self.counted_earlier + self.played_later

    @property
    def variance(self) -> int:
        return self.win - self.recorded

    @property
    def explanation(self) -> Explanation | None:
        last = self.last_explanation
        return last if last and last.variance_cents == self.variance else None

    @property
    def status(self) -> Status:
        if self.is_adjustment:
            return Status.ADJUSTMENT
        if self.sessions_open:
            return Status.OPEN
        if not self.slips:
            return Status.UNCOUNTED
        if not self.has_drop:
            return Status.DROP_DUE
        if self.explanation:
            return Status.EXPLAINED
        if abs(self.variance) > self.threshold:
            return Status.UNEXPLAINED
        return Status.WITHIN if self.variance else Status.BALANCED

    @property
    def url(self) -> str:
        """The page of what is behind it."""
        if self.is_adjustment:
            query = Query(self.day, self.day, filters={"table": self.table})
            return query.url("payouts:corrections")
        return reverse("payouts:table-day", args=[self.day, self.table])


_Line: TypeAlias = Callable[..., TableDay]


def table_days(query: Query) -> list[TableDay]:
    """Every table and day with play, counts or a drop. The only filter is the table."""
    lines: dict[tuple[date, str, bool], TableDay] = {}

    def line(day: date, table: str, is_adjustment: bool = False) -> TableDay:
        key = (day, table, is_adjustment)
        return lines.get(key) or lines.setdefault(key, TableDay(*key))

    _add_counts(query, line)
    _add_play(query, line)
    _add_adjustments(query, line)
    closings = list(
        ClosedDay.objects.filter(day__gte=query.first)
        .order_by("day")
        .values_list("day", "threshold_cents")
    )
    threshold = House.get().variance_threshold_cents
    for (day, _, _), one in lines.items():
        place = bisect_left(closings, day, key=lambda closing: closing[0])
        one.is_closed = place < len(closings)
        one.threshold = closings[place][1] if one.is_closed else threshold
    # A count room lists every table, so a drop of zero alone is no sign that one was open.
    return [
        one
        for _, one in sorted(lines.items())
        if one.slips or one.drop or one.rounds > 0 or one.recorded
    ]


def table_day(table: str, day: date) -> TableDay:
    lines = table_days(Query(day, day, filters={"table": table}))
    return next((line for line in lines if not line.is_adjustment), TableDay(day, table))


def explain(table: str, day: date, variance_cents: int, text: str, by: str) -> None:
    """`variance_cents` is the one that its writer was looking at."""
    with locks.command(table):
        line = table_day(table, day)
        if line.is_closed:
            raise Conflict(f"{day} is closed, so its reports can no longer change.")
        if not line.is_reckoned or line.variance != variance_cents:
            raise Conflict("The variance has changed since this page was loaded. Look again.")
        said = Explanation(
            table=table, day=day, at=timezone.now(), variance_cents=variance_cents, text=text, by=by
        )
        chain.seal(table, f"explanation of {day}", [said])


def _add_counts(query: Query, line: _Line) -> None:
    where = query.where()
    slips = ChipSlip.objects.filter(voiding__isnull=True, **where)
    sums = slips.values_list("day", "table", "kind").annotate(Sum("cents"), Count("id"))
    for day, table, kind, cents, count in sums:
        line(day, table).slips[kind] = int(cents)
        line(day, table).sessions_open += count * {"opener": 1, "closer": -1}.get(kind, 0)
    drops = Drop.objects.filter(**where).order_by("link")
    for day, table, played_on, cents, due in drops.values_list(
        "day", "table", "played_on", "change_cents", "shifts_due"
    ):
        one = line(day, table, played_on != day)
        one.drop, one.shifts_due = (one.drop or 0) + cents, due or []
    for said in Explanation.objects.filter(**where).order_by("link"):
        line(said.day, said.table).last_explanation = said


def _add_play(query: Query, line: _Line) -> None:
    wanted = (figures.ROUNDS, figures.BY_KEY["rake"], figures.RECORDED)
    for (day, table), sums in figures.read(query, wanted, "day", "table").items():
        one = line(day, table)
        one.rounds, one.rake, one.booked = sums["rounds"], sums["rake"], sums["recorded"]
    for overrun in Overrun.objects.filter(**query.where()):
        line(overrun.day, overrun.table).counted_earlier += overrun.win_cents
        line(overrun.day, overrun.table).rounds -= overrun.rounds
    period = (query.first, query.last)
    for overrun in Overrun.objects.filter(counted_on__range=period, **query.filters):
        line(overrun.counted_on, overrun.table).played_later += overrun.win_cents


def _add_adjustments(query: Query, line: _Line) -> None:
    groups = bookings.unusual(query).filter(ADJUSTMENT).values_list("day", "table", "played_on")
    rounds = {(day, table, on): n for day, table, on, n in groups.annotate(n=bookings.ROUNDS)}
    for day, table, played_on, win in groups.annotate(win=bookings.RECORDED_WIN):
        line(day, table).adjusted += int(win)
        line(day, table).rounds -= int(rounds[day, table, played_on])
        # A day that was never counted had no variance to put right.
        if ChipSlip.objects.filter(day=played_on, table=table).exists():
            line(day, table, True).booked += int(win)
