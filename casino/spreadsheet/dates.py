"""Dates and times in their usual spellings.

>>> moment("Sat, 14 March 2026 9:05 PM", None).isoformat()
'2026-03-14T21:05:00'
>>> day("03/04/2026", "dmy").isoformat()
'2026-04-03'
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from datetime import timezone as fixed_offset
from typing import Literal, TypeAlias

from django.utils import timezone
from django.utils.dates import MONTHS

from paigow.errors import BadInput, quote

Order: TypeAlias = Literal["mdy", "dmy"]
ORDERS: dict[Order, str] = {"mdy": "month first", "dmy": "day first"}

_CLOCK = re.compile(
    r"(?:^|(?<=[0-9])t|,? (?:at |@ ?)?)"
    r"(?P<hour>[0-9]{1,2})(?::(?P<minute>[0-9]{2})|(?= ?[ap]\.?m))"
    r"(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,9}))?)?"
    r"(?: ?(?P<half>[ap])(?:\.?m\.?|\b))?"
    r" ?(?P<zone>[a-z]{1,5})? ?(?P<offset>[+-][0-9]{1,2}(?::?[0-9]{2})?)?$"
)
# 2105, 21.05 or 21h05. Not 0.25, which is how a spreadsheet stores 06:00.
_NO_COLON = re.compile(r" (?!0\.)([0-9]{1,2})[.h]?([0-9]{2})(?: ?h(?:rs)?)?(?=(?: ?[ap]\.?m\.?)?$)")
_DOTTED = re.compile(r" ([0-9]{1,2})\.([0-9]{2})\.([0-9]{2})(?= ?[a-z+-]|$)")
_FILLER = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(st|nd|rd|th)\b|\bof\b")
_EXAMPLE = "write it as in 2026-03-14"


class UnknownOrder(BadInput):
    """A date reads both ways, and nothing says which way the file's dates run."""


def order_shown(text: str) -> Order | None:
    """The order that this date proves its file to use, if it proves one."""
    readings = _readings(_split(text)[0])
    return next(iter(readings)) if len(readings) == 1 else None


def day(text: str, order: Order | None) -> date:
    """A date. Midnight may follow it, as spreadsheets add that by themselves."""
    written, clock = _split(text)
    if clock and _time(clock, text) != time():
        raise BadInput("not-a-date", f"{quote(text)} has a time of day: give the date alone")
    return _date(written, order, text)


def moment(text: str, order: Order | None) -> datetime:
    """A date and time. It is naive unless the text gives a zone."""
    written, clock = _split(text)
    on = _date(written, order, text)
    if clock is None:
        raise BadInput("not-a-time", f"{quote(text)} has no time of day: write it as in {on} 21:05")
    return _in_zone(datetime.combine(on, _time(clock, text)), clock, text)


def _split(text: str) -> tuple[str, re.Match[str] | None]:
    text = text.lower()[:80]
    # Only after a whole date, or the year of "14 March 2026" would be 20:26.
    if (bare := _NO_COLON.search(text)) and _readings(text[: bare.start()]):
        text = _NO_COLON.sub(r" \1:\2", text)
    elif (bare := _DOTTED.search(text)) and _readings(text[: bare.start()]):
        text = _DOTTED.sub(r" \1:\2:\3", text)
    clock = _CLOCK.search(text)
    return text[: clock.start()] if clock else text, clock


def _parts(written: str) -> list[str]:
    if re.fullmatch("20[0-9]{6}", written):
        return [written[:4], written[4:6], written[6:]]
    return re.findall(r"[0-9]+|[^0-9\s,./年月日년월일-]+", _FILLER.sub("", written))


def _readings(written: str) -> dict[Order | None, date]:
    """Each date that the text can mean, by the order that gives it; None if order plays no part."""
    parts = _parts(written)
    if len(parts) != 3:
        return {}
    first, second, last = parts
    ways: dict[Order | None, tuple[str, str, str]]
    if len(first) == 4 and first.isdigit():
        ways = {None: (first, second, last)}
    elif first.isalpha():
        ways = {None: (last, first, second)}
    elif second.isalpha() or first.lstrip("0") == second.lstrip("0"):
        ways = {None: (last, second, first)}
    else:
        ways = {"mdy": (last, first, second), "dmy": (last, second, first)}
    return {order: found for order, way in ways.items() if (found := _build(*way))}


def _build(year: str, month: str, day: str) -> date | None:
    named = [n for n, name in MONTHS.items() if month[2:] and name.lower().startswith(month)]
    with suppress(ValueError, OverflowError):
        found = date(
            int(year) + 2000 * (len(year) == 2), named[0] if named else int(month), int(day)
        )
        return found if 2000 <= found.year < 2200 else None
    return None


def _date(written: str, order: Order | None, text: str) -> date:
    readings = _readings(written)
    if not readings:
        if re.fullmatch(r"[3-7][0-9]{4}([.,][0-9]+)?", written):
            raise BadInput(
                "not-a-date",
                f"{quote(text)} is a spreadsheet's count of days: format the column as a date",
            )
        raise BadInput("not-a-date", f"{quote(text)} is not a date: {_EXAMPLE}")
    if order and not readings.keys() & {order, None}:
        raise BadInput(
            "not-a-date", f"{quote(text)} is not a date with the {ORDERS[order]}: {_EXAMPLE}"
        )
    if order in readings:
        found = readings[order]
    elif len(readings) == 1:
        [found] = readings.values()
    else:
        raise UnknownOrder(
            "date-order-unknown",
            f"{quote(text)} could be {_spelt(readings['mdy'])} or {_spelt(readings['dmy'])}: "
            f"{_EXAMPLE}, or say which way the dates run",
        )
    first, second, last = _parts(written)
    year_first = _build(first, second, last) if len(first) == len(last) == 2 else None
    if year_first and found < year_first <= timezone.localdate():
        raise BadInput(
            "date-ambiguous",
            f"{quote(text)} could be {_spelt(found)} or {_spelt(year_first)}: "
            "write the year with four digits",
        )
    return found


def _spelt(on: date) -> str:
    return f"{on.day} {MONTHS[on.month]} {on.year}"


def _time(clock: re.Match[str], text: str) -> time:
    hour, half = int(clock["hour"]), clock["half"]
    if half and 1 <= hour <= 12:
        hour, half = hour % 12 + 12 * (half == "p"), None
    if not half:
        with suppress(ValueError):
            microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
            return time(hour, int(clock["minute"] or 0), int(clock["second"] or 0), microsecond)
    raise BadInput(
        "not-a-time", f"{quote(text)} has no such time of day: write it as in 21:05 or 9:05 PM"
    )


def _in_zone(wall: datetime, clock: re.Match[str], text: str) -> datetime:
    zone, offset = clock["zone"], clock["offset"]
    if zone in (None, "z", "utc", "gmt"):
        if not offset:
            return wall.replace(tzinfo=UTC) if zone else wall
        digits = offset[1:].replace(":", "")
        hours, minutes = divmod(int(digits), 100) if digits[2:] else (int(digits), 0)
        if hours < 24 and minutes < 60:
            ahead = timedelta(hours=hours, minutes=minutes)
            return wall.replace(tzinfo=fixed_offset(-ahead if offset[0] == "-" else ahead))
    elif not offset:
        # The property's own abbreviation tells apart the two 01:30s when the clocks go back.
        for fold in (0, 1):
            local = timezone.make_aware(wall.replace(fold=fold))
            if local.tzname() == zone.upper():
                return wall.replace(tzinfo=fixed_offset(local.utcoffset() or timedelta()))
    raise BadInput(
        "unknown-zone",
        f"{quote(text)} is not in the property's time zone on that date: "
        "leave the zone out, or give an offset such as -07:00",
    )
