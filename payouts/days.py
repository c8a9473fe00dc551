"""The gaming day and its shifts, by the clock on the property's wall."""

from datetime import date, datetime, timedelta

from django.db.models import Max
from django.utils import timezone

from casino.db import sql
from casino.models import House
from payouts.models import ClosedDay


def gaming_day(at: datetime, house: House) -> date:
    # Wall-clock arithmetic, so a day is 23 or 25 hours long when the clocks change.
    wall = timezone.localtime(at).replace(tzinfo=None)
    return (wall - timedelta(hours=house.day_starts)).date()


def today(house: House) -> date:
    return gaming_day(timezone.now(), house)


def shift_at(at: datetime, house: House) -> str:
    clock = f"{timezone.localtime(at):%H:%M}"
    shifts: dict[str, str] = house.shifts
    begun = [name for name, start in shifts.items() if start <= clock]
    # Before the first start of the calendar day, last night's shift is still on.
    return max(begun or shifts, key=shifts.__getitem__)


def shifts(house: House) -> list[str]:
    """Their names, in the order in which they begin in a gaming day."""
    starts: dict[str, str] = house.shifts
    return sorted(starts, key=lambda name: (starts[name] < f"{house.day_starts:02}", starts[name]))


def is_closed(day: date) -> bool:
    # Closing a day closes all before it, so that its month and year to date stay the same too.
    return bool(sql.select(ClosedDay, "WHERE day >= %s LIMIT 1", day.isoformat()))


def closing_of(day: date) -> ClosedDay | None:
    return ClosedDay.objects.filter(day__gte=day).order_by("day").first()


def closed_through() -> date | None:
    last: date | None = ClosedDay.objects.aggregate(last=Max("day"))["last"]
    return last


def first_release_closed() -> date | None:
    """The last day that the first release closed. Up to it, reports give what that release did."""
    closings = ClosedDay.objects.filter(carried__isnull=True)
    last: date | None = closings.aggregate(last=Max("day"))["last"]
    return last


def current(house: House) -> date:
    """Where a round played now is booked: today, unless today was closed early."""
    return open_day(today(house), house)


def open_day(day: date, house: House) -> date:
    """Where something that belongs to `day` is booked: there, or today if that day is closed."""
    while is_closed(day):
        day = max(day + timedelta(days=1), today(house))
    return day
