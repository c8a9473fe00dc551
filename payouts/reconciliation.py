"""Each table's gaming day: the win that was counted, beside the win that was recorded."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cache
from typing import TypeAlias

from django.db.models import Count, Sum
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import House
from paigow.errors import Conflict
from payouts import carried, days, drop, figures
from payouts.models import ChipSlip, ClosedDay, Drop, Explanation
from payouts.query import Query


class Status(StrEnum):
    OPEN = "Table open"
    UNCOUNTED = "No chip count"
    DROP_DUE = "Drop due"
    EARLIER_DROP_DUE = "Earlier drop due"
    BALANCED = "Balanced"
    WITHIN = "Within threshold"
    UNEXPLAINED = "Explanation due"
    EXPLAINED = "Explained"
    ADJUSTMENT = "Adjustment"

    @property
    def badge(self) -> str:
        if self in (Status.OPEN, Status.ADJUSTMENT):
            return "info"
        if self in (Status.UNCOUNTED, Status.DROP_DUE, Status.EARLIER_DROP_DUE):
            return "warning"
        return "error" if self == Status.UNEXPLAINED else "success"


@dataclass
class TableDay:
    """Amounts are cents, summed over the day's sessions."""

    day: date
    table: str
    # An adjustment is a line of its own, for the late rounds, corrections and recounts of one
    # closed day. Their chips moved then, so they must not disturb this day's count.
    adjusts: date | None = None
    was_counted: bool = False  # whether the table has chip counts, on the day that its chips moved
    slips: dict[str, int] = field(default_factory=dict)  # by kind
    sessions_open: int = 0
    drop: int | None = None
    shifts_due: list[str] = field(default_factory=list)  # where the drop is counted by shift
    # The day whose closer its opener repeats, while that day's drop is still to be counted blind.
    awaits_drop_of: date | None = None
    rounds: int = 0
    rake: int = 0  # of the rounds that its count holds
    booked: int = 0  # the recorded win of everything filed under this day
    adjusted: int = 0  # the part of it that belongs to closed days
    carried_out: int = 0  # the part that is in another day's count
    carried_in: int = 0  # other days' play that is in this day's count
    off_tray: int = 0  # prizes whose chips never left the tray, as when the cage paid them
    is_closed: bool = False
    threshold: int = 0
    last_explanation: Explanation | None = None
    explanations: int = 0  # how many were ever written
    part_of: "TableDay | None" = None  # the whole day, if this is only one shift of it

    def chips(self, kind: str) -> int:
        return self.slips.get(kind, 0)

    @property
    def is_adjustment(self) -> bool:
        return self.adjusts is not None

    @property
    def has_drop(self) -> bool:
        return self.drop is not None and not self.shifts_due

    @property
    def is_reckoned(self) -> bool:
        """Until then no figure is shown, so that whoever counts the drop cannot aim at one."""
        if not self.was_counted or self.sessions_open or self.awaits_drop_of:
            return False
        return self.is_adjustment or self.has_drop or (self.is_closed and bool(self.slips))

    @property
    def is_drop_alone(self) -> bool:
        """Its drop is known, but with no count of the tray its win never will be."""
        return not self.was_counted and bool(self.drop)

    @property
    def win(self) -> int:
        kind, chips = ChipSlip.Kind, self.chips
        moved = chips(kind.CLOSER) - chips(kind.OPENER) + chips(kind.CREDIT) - chips(kind.FILL)
        return moved + (self.drop or 0) - self.off_tray

    @property
    def recorded(self) -> int:
        return self.booked - self.adjusted - self.carried_out + self.carried_in

    @property
    def variance(self) -> int:
        return self.win - self.recorded

    @property
    def explanation(self) -> Explanation | None:
        last = self.last_explanation
        return last if last and last.variance_cents == self.variance else None

    @property
    def status(self) -> Status:
        if self.part_of:
            return self.part_of.status
        if self.is_adjustment:
            return Status.ADJUSTMENT
        if self.sessions_open:
            return Status.OPEN
        if not self.slips:
            return Status.UNCOUNTED
        if not self.has_drop:
            return Status.DROP_DUE
        if self.awaits_drop_of:
            return Status.EARLIER_DROP_DUE
        if self.explanation:
            return Status.EXPLAINED
        if abs(self.variance) > self.threshold:
            return Status.UNEXPLAINED
        return Status.WITHIN if self.variance else Status.BALANCED

    @property
    def status_text(self) -> str:
        return f"Adjustment for {self.adjusts}" if self.adjusts else str(self.status)

    @property
    def url(self) -> str:
        """The page of what is behind it."""
        if self.is_adjustment:
            filters = {"table": self.table, "for": str(self.adjusts)}
            return Query(self.day, self.day, filters=filters).url("payouts:adjustments")
        return reverse("payouts:table-day", args=[self.day, self.table])


_Line: TypeAlias = Callable[..., TableDay]


def table_days(query: Query) -> list[TableDay]:
    """Every table and day with play, counts or a drop. The only filter is the table."""
    lines: dict[tuple[date, str, date | None], TableDay] = {}

    def line(day: date, table: str, adjusts: date | None = None) -> TableDay:
        key = (day, table, adjusts)
        return lines.get(key) or lines.setdefault(key, TableDay(*key))

    _add_counts(query, line)
    _add_play(query, line)
    closings = list(
        ClosedDay.objects.filter(day__gte=query.first)
        .order_by("day")
        .values_list("day", "threshold_cents")
    )
    threshold = House.get().variance_threshold_cents
    first_release = days.first_release_closed() or date.min
    for (day, table, adjusts), one in lines.items():
        place = bisect_left(closings, day, key=lambda closing: closing[0])
        one.is_closed = place < len(closings)
        one.threshold = closings[place][1] if one.is_closed else threshold
        counts = ChipSlip.objects.filter(table=table, day=adjusts) if adjusts else None
        one.was_counted = bool(one.slips) if counts is None else counts.exists()
        if adjusts and not one.was_counted:
            one.booked = 0  # a day that was never counted had no variance to put right
        # The first release took a drop with no counts for a win, and its days stay as signed.
        one.was_counted |= day <= first_release and one.drop is not None
    # A count room lists every table, so a drop of zero alone is no sign that one was open.
    shown = [
        one for one in lines.values() if one.slips or one.drop or one.rounds > 0 or one.recorded
    ]
    return sorted(shown, key=lambda one: (one.day, one.table, one.adjusts or date.min))


def table_day(table: str, day: date) -> TableDay:
    lines = table_days(Query(day, day, filters={"table": table}))
    return next((line for line in lines if not line.is_adjustment), TableDay(day, table))


def left_out(lines: Sequence[TableDay]) -> list[str]:
    """Says what a total of these lines lacks."""
    unknown = [line for line in lines if not line.is_reckoned]
    uncounted = sum(not line.was_counted for line in unknown)
    reasons = {
        "that a closer or a drop is still due for. No figure is shown before then, so that the "
        "drop is counted blind": len(unknown) - uncounted,
        "with no chip count, whose win is unknown. Any drop is shown, but has no part in win, "
        "hold or variance": uncounted,
    }
    return [f"Left out: {n:,} table day{pluralize(n)} {why}." for why, n in reasons.items() if n]


def explain(
    table: str,
    day: date,
    variance_cents: int,
    text: str,
    by: str,
    seen_explanation: str | None = None,
) -> None:
    """`variance_cents` and `seen_explanation` are what the page showed to its writer."""
    with locks.locked_transaction(table):
        line = table_day(table, day)
        if line.is_closed:
            raise Conflict("day-closed", f"{day} is closed, so its reports can no longer change.")
        if not line.is_reckoned or line.variance != variance_cents:
            raise Conflict(
                "stale-page", "The variance has changed since this page was loaded. Look again."
            )
        if (said := line.explanation) and (said.text, said.by) == (text, by):
            return  # the same form, sent again
        seen.check(seen_explanation, line.explanations, "The explanation")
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
        one = line(day, table, played_on if played_on != day else None)
        one.drop, one.shifts_due = (one.drop or 0) + cents, due or []
    for said in Explanation.objects.filter(**where).order_by("link"):
        line(said.day, said.table).last_explanation = said
        line(said.day, said.table).explanations += 1
    _mark_blind_openers(query, line)


def _mark_blind_openers(query: Query, line: _Line) -> None:
    """An opener repeats the closer before it, which accounting may not see until its drop is in."""
    counts = ChipSlip.objects.filter(day__gt=days.closed_through() or date.min, **query.filed())
    closers = counts.filter(kind=ChipSlip.Kind.CLOSER).values_list("table", "session", "day")
    closed_on = {(table, session): day for table, session, day in closers}
    openers = counts.filter(kind=ChipSlip.Kind.OPENER, **query.where())
    entered_on = cache(drop.entered_on)
    for day, table, session in openers.values_list("day", "table", "session"):
        earlier = closed_on.get((table, session - 1), day)
        if earlier != day and not entered_on(earlier)[table].is_complete:
            line(day, table).awaits_drop_of = earlier


def _add_play(query: Query, line: _Line) -> None:
    wanted = (figures.ROUNDS, figures.BY_KEY["rake"], figures.RECORDED, figures.PRIZES_OFF_TRAY)
    for (day, table), sums in figures.read(query, wanted, "day", "table").items():
        one = line(day, table)
        one.rounds, one.rake, one.booked = sums["rounds"], sums["rake"], sums["recorded"]
        one.off_tray = sums["off_tray"]
    for period, carries in carried.by_period(query):
        for carry in carries:
            if period.has_day(carry.day):
                filed = line(carry.day, carry.table)
                filed.rounds -= carry.rounds
                filed.rake -= carry.rake_cents
                if carry.is_adjustment:
                    filed.adjusted += carry.win_cents
                    line(carry.day, carry.table, carry.counted_on).booked += carry.win_cents
                else:
                    filed.carried_out += carry.win_cents
            if period.has_day(carry.counted_on) and not carry.is_adjustment:
                counted = line(carry.counted_on, carry.table)
                counted.carried_in += carry.win_cents
                counted.rake += carry.rake_cents
