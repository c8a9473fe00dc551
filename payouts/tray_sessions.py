"""Where each of a table's sessions lies in its chain, and so which count holds a round's chips.

Links of the chain give the order, because a wall clock can step back. Only a round that came in
late has nothing but its written time to say when it was played.
"""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Q

from payouts import days
from payouts.models import Booking, ChipSlip

ONE_DAY = timedelta(days=1)
# How far before an opener a clock that was set back may have put a slip's time.
_MOST_SET_BACK = timedelta(hours=1)


@dataclass
class LinkRange:
    """A session, from the moment its tray was first counted to the moment it was next counted."""

    table: str
    session: int
    day: date
    opened_link: int
    opened_at: datetime
    # Both are None while the table is open.
    closed_link: int | None = None
    closed_at: datetime | None = None

    def holds_link(self, link: int) -> bool:
        return self.opened_link < link and (self.closed_link is None or link < self.closed_link)

    def holds_time(self, at: datetime) -> bool:
        return self.closed_at is not None and self.opened_at <= at <= self.closed_at

    def repeats_time(self, at: datetime) -> bool:
        """Whether a time shortly before the opener's may have come round again after it."""
        if not self.opened_at - _MOST_SET_BACK <= at < self.opened_at:
            return False
        return Booking.objects.filter(self._links(), late=False, at__lt=self.opened_at).exists()

    def rounds_of_other_days(self) -> set[str]:
        """The ids of the rounds that it may hold, although they are filed under another day."""
        settled = Q(event=Booking.Event.SETTLE) & ~Q(day=self.day)
        since = Q(late=False) | Q(at__gte=self.opened_at - _MOST_SET_BACK)
        noted = Q(event=Booking.Event.SLIP)
        found = [Booking.objects.filter(self._links(), settled & since | noted)]
        if self.closed_at:
            later_days = (self.day + ONE_DAY, self.closed_at.date() + ONE_DAY)
            late = Booking.objects.filter(table=self.table, day__range=later_days, late=True)
            found.append(late.filter(at__range=(self.opened_at, self.closed_at)))
        return {one for rounds in found for one in rounds.values_list("round_id", flat=True)}

    def _links(self) -> Q:
        links = Q(chain=self.table, link__gt=self.opened_link)
        return links & Q(link__lt=self.closed_link) if self.closed_link else links


def spans(table: str, since: date) -> list[LinkRange]:
    """In order, from the last session that belongs to a day before `since`."""
    counts = ChipSlip.objects.filter(
        table=table, kind__in=(ChipSlip.Kind.OPENER, ChipSlip.Kind.CLOSER)
    )
    earlier = counts.filter(day__lt=since).order_by("-session").values_list("session", flat=True)
    found: dict[int, LinkRange] = {}
    # A corrected count was retyped later, so the void original says when the chips were counted.
    signed = counts.filter(session__gte=earlier.first() or 0).order_by("session", "link")
    for session, kind, day, link, at in signed.values_list("session", "kind", "day", "link", "at"):
        span = found.setdefault(session, LinkRange(table, session, day, link, at))
        if kind == ChipSlip.Kind.CLOSER and span.closed_link is None:
            span.closed_link, span.closed_at = link, at
    # A day that was closed over an open table, with counts turned off, left no count to hold play.
    return [span for span in found.values() if span.closed_link or not days.is_closed(span.day)]


def span_of(settled: Booking, on_paper: Booking | None, among: list[LinkRange]) -> LinkRange | None:
    """The session in which a round was played. `on_paper` is the tablet's note of its slip."""
    link = (on_paper or settled).link
    place = bisect_left(among, link, key=lambda span: span.opened_link)
    span = among[place - 1] if place else None
    if span and span.holds_link(link) and _may_follow_opener(span, settled, on_paper):
        # Play is filed under an earlier day than its session's only if the clock stepped back.
        return span if settled.day + ONE_DAY >= span.day else None
    if not settled.late:
        return None
    by_time = (span for span in among if span.holds_time(settled.at) and span.day <= settled.day)
    if found := next(by_time, None):
        return found
    return span if span and span.holds_link(link) and span.repeats_time(settled.at) else None


def _may_follow_opener(span: LinkRange, settled: Booking, on_paper: Booking | None) -> bool:
    """A round was booked, or noted, during `span`. A late one may have been played before it."""
    if not settled.late or settled.at >= span.opened_at:
        return True
    if on_paper is None:
        return False
    clock_stepped_back = on_paper.at < span.opened_at
    # A slip gives its time only to the minute.
    return clock_stepped_back or settled.at >= span.opened_at.replace(second=0, microsecond=0)
