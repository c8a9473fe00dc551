from datetime import UTC, date, datetime, timedelta

import pytest

from casino.models import House
from payouts import days


@pytest.mark.parametrize(
    ("moment", "day", "shift"),
    [
        ("2026-03-15T02:00-07:00", "2026-03-14", "grave"),
        ("2026-03-15T05:59:59-07:00", "2026-03-14", "grave"),
        ("2026-03-15T06:00-07:00", "2026-03-15", "day"),
        ("2026-03-15T21:00+00:00", "2026-03-15", "swing"),
        ("2026-11-01T01:30-07:00", "2026-10-31", "grave"),
        ("2026-11-01T01:30-08:00", "2026-10-31", "grave"),
    ],
)
def test_the_gaming_day_and_shift_follow_the_wall_clock(moment, day, shift):
    at = datetime.fromisoformat(moment)
    assert (str(days.gaming_day(at, House())), days.shift_at(at, House())) == (day, shift)


@pytest.mark.parametrize(
    ("day", "hours"), [("2026-03-07", 23), ("2026-10-31", 25), ("2026-06-01", 24)]
)
def test_a_day_is_shorter_or_longer_when_the_clocks_change(day, hours):
    start = datetime.fromisoformat(day).replace(tzinfo=UTC)
    moments = (start + timedelta(hours=n) for n in range(72))
    assert [days.gaming_day(at, House()) for at in moments].count(date.fromisoformat(day)) == hours


def test_shifts_are_listed_from_the_start_of_the_gaming_day():
    house = House(day_starts=8, shifts={"grave": "00:00", "swing": "16:00", "day": "08:00"})
    assert days.shifts(house) == ["day", "swing", "grave"]
