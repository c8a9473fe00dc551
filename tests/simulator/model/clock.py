"""The house's own clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("America/Los_Angeles")
# The evening before the clocks go forward.
START = datetime(2026, 3, 7, 20, tzinfo=ZONE).astimezone(UTC)
DAY_STARTS = 6


def gaming_day(at):
    return (at.astimezone(ZONE).replace(tzinfo=None) - timedelta(hours=DAY_STARTS)).date()


class Clock:
    def __init__(self, set_to):
        """`set_to` moves the time that the product sees."""
        self.now, self._set_to, self._repeated = START, set_to, []

    @property
    def today(self):
        return gaming_day(self.now)

    def shift(self, **by):
        before, self.now = self.now, self.now + timedelta(**by)
        if self.now < before:
            self._repeated.append((self.now, before))
        self._set_to(self.now)

    def shows_twice(self, at):
        return any(first <= at <= last for first, last in self._repeated)

    def until_next_day(self):
        day = self.today + timedelta(days=1)
        return datetime(day.year, day.month, day.day, DAY_STARTS, tzinfo=ZONE) - self.now
