"""What is behind an adjustment line of the master game report or the variance report."""

from collections.abc import Iterator
from datetime import date

from django.urls import reverse

from payouts import carried
from payouts.models import Drop
from payouts.query import Query
from payouts.reports.base import Report
from payouts.reports.drilldown import booking_row, describe
from payouts.reports.registers import change_made_by
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up

_COLUMNS = (
    Column("round", "Round or drop", ColumnKind.TEXT),
    Column("day", "Booked on", ColumnKind.DAY),
    Column("for", "For", ColumnKind.DAY),
    Column("table", "Table", ColumnKind.TEXT),
    Column("event", "What", ColumnKind.TEXT),
    Column("counted", "Change to drop"),
    Column("recorded", "Change to recorded win"),
    Column("variance", "Change to variance"),
    Column("note", "Reason", ColumnKind.TEXT),
)


class Adjustments(Report):
    name = "adjustments"
    url_name = "payouts:adjustments"
    title = "Adjustments"
    about = "Corrections, late rounds and drops that came after their own day was closed."
    empty = "No closed day was adjusted on these days."
    filters = ("table", "for")
    headline = ("variance", "counted", "recorded")

    def to_date(self, query: Query) -> dict[str, Row]:
        return {}

    def sheet(self, query: Query) -> Sheet:
        rows = [*_drops(query), *_bookings(query)]
        if closed_day := query.filters.get("for"):
            rows = [row for row in rows if row.cells["for"] == date.fromisoformat(closed_day)]
        rows.sort(key=lambda row: (row.cells["day"], row.cells["table"], row.cells["for"]))
        return Sheet(_COLUMNS, rows, add_up(_COLUMNS, rows))


def _drops(query: Query) -> Iterator[Row]:
    for drop in Drop.objects.filter(**query.where()).order_by("link"):
        if drop.played_on != drop.day and drop.change_cents:
            cells = {"round": "Drop", "day": drop.day, "for": drop.played_on, "table": drop.table}
            cells |= {"counted": drop.change_cents, "variance": drop.change_cents}
            cells |= {"event": change_made_by(drop), "note": drop.reason}
            url = reverse("payouts:table-day", args=[drop.played_on, drop.table])
            yield Row(cells, {"round": url})


def _bookings(query: Query) -> Iterator[Row]:
    for carry, booking in carried.adjustments(query):
        if not carry.win_cents:
            continue
        cells = {"for": carry.counted_on, "recorded": carry.win_cents, "variance": -carry.win_cents}
        if booking:
            yield booking_row(booking, event=describe(booking), note=booking.memo, **cells)
        else:
            yield Row(
                {"day": carry.day, "table": carry.table, "event": "Already in that day", **cells}
            )
