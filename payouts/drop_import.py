"""Reads drop counts from a CSV file: a row for each table and gaming day, or for each box."""

from dataclasses import dataclass
from datetime import date
from typing import IO

from casino.spreadsheet.asking import as_csv
from casino.spreadsheet.dates import Order
from casino.spreadsheet.header import Column
from casino.spreadsheet.sheet import Row, Sheet, spelt_as
from paigow.errors import BadInput, quote
from payouts import drop
from payouts.models import Tray

MAX_ROWS = 5_000
COLUMNS = (
    Column("day", "date", required=True, also=("date", "gaming day")),
    Column("table", required=True),
    Column("drop", "amount", required=True, also=("amount", "count")),
    Column("box", also=("shift",)),
    Column("reason"),
)


@dataclass(frozen=True)
class Counted:
    """One table's drop for one day, with the rows that add up to it."""

    count: drop.DropCount
    rows: list[int]
    earlier_cents: int | None  # what is entered already

    @property
    def changes(self) -> bool:
        return self.earlier_cents != self.count.cents


def template() -> str:
    return as_csv(
        [
            [column.name for column in COLUMNS],
            ["# The example is skipped. Boxes of one table and day add up."],
            ["# Example 2026-03-14", "T1", "8000.00", "", ""],
        ]
    )


def read(file: IO[bytes], order: Order | None = None) -> list[Counted]:
    """Checks every row. It writes nothing, and raises BadInput at the first fault."""
    table_of = spelt_as(Tray.codes())
    boxes: dict[tuple[date, str], dict[str, Row]] = {}
    for row in Sheet(file, COLUMNS, order, max_rows=MAX_ROWS):
        day, table = row.day("day"), row.read("table", table_of)
        if day is None or table is None:
            raise row.fault("table" if day else "day", "is empty: fill it in, or remove the row")
        box = (row.text("box") or "").casefold()
        counted = boxes.setdefault((day, table), {})
        # A row with no box is the whole day's drop, so it can have no others beside it.
        for other in (r for name, r in counted.items() if name == box or not (name and box)):
            raise row.fault(
                "table",
                f"{quote(table)} is counted for {day} in row {other.number} too: "
                "remove one, or give each box its own name under box",
            )
        counted[box] = row
    if not boxes:
        raise BadInput("the file has no counts: fill in a row for each table and day")
    return [_counted(day, table, list(rows.values())) for (day, table), rows in boxes.items()]


def book(counts: list[Counted], by: str) -> str:
    """Books them all or none, and says what was done."""
    booked = len(drop.book([counted.count for counted in counts], by))
    return summary("Booked", booked, len(counts))


def summary(verb: str, booked: int, counts: int) -> str:
    return f"{verb} {booked} count{'s' * (booked != 1)}; skipped {counts - booked} already entered."


def _counted(day: date, table: str, rows: list[Row]) -> Counted:
    reason = next(filter(None, (row.text("reason") for row in rows)), "")
    count = drop.DropCount(table, day, sum(map(_cents, rows)), reason)
    try:
        drop.check(count)
    except BadInput as error:
        raise type(error)(f"row {rows[0].number}: {error}") from None
    earlier = drop.standing(table, day)
    return Counted(count, [row.number for row in rows], earlier.cents if earlier else None)


def _cents(row: Row) -> int:
    cents = row.cents("drop")
    if cents is None:
        raise row.fault("drop", "is empty: write 0 for an empty box, or remove the row")
    if cents < 0:
        raise row.fault("drop", f"{quote(row.text('drop'))} is negative: give what the box held")
    return cents
