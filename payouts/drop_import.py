"""Reads drop counts from a spreadsheet: a row for each table and gaming day, shift or box."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from typing import IO

from casino.models import House
from casino.spreadsheet import limits
from casino.spreadsheet.dates import Order
from casino.spreadsheet.header import FileColumn, NoHeader, key
from casino.spreadsheet.names import table_among
from casino.spreadsheet.row import DASHES, FileRow
from casino.spreadsheet.sheet import read_rows
from casino.spreadsheet.writing import as_csv
from paigow.errors import BadInput, quote
from paigow.money import dollars
from payouts import days, drop, pending_drops
from payouts.models import Drop, PendingDrop, Tray

MAX_ROWS = 5_000
COLUMNS = (
    FileColumn("day", "date", required=True, also=("date", "gaming day", "gaming date")),
    FileColumn("table", "label", required=True, also=("table no", "table number")),
    FileColumn("drop", "amount", also=("amount", "count", "drop amount", "total", "total drop")),
    FileColumn("shift", "label"),
    FileColumn("box", "label", also=("box id", "box no", "box number")),
    FileColumn("reason"),
    FileColumn("cash", "amount", also=("currency", "cash drop")),
    FileColumn("markers", "amount", also=("marker", "credit slips")),
    FileColumn("coupons", "amount", also=("coupon",)),
)
_KINDS = ("cash", "markers", "coupons")


@dataclass(frozen=True)
class ImportedCount:
    """One table's drop for a day or a shift, with the rows that add up to it."""

    count: drop.DropCount
    rows: list[int]
    earlier_cents: int | None  # what is entered already
    is_entered: bool  # it says nothing new
    is_outdated: bool  # it was entered once, and a recount has replaced it

    @property
    def changes(self) -> bool:
        return not (self.is_entered or self.is_outdated)

    @property
    def is_adjustment(self) -> bool:
        return self.changes and days.is_closed(self.count.day)


def template() -> str:
    return as_csv(
        [
            [column.name for column in COLUMNS],
            ["# The example is skipped. Leave shift empty for a whole day's drop."],
            ["# Example 2026-03-14", "T1", "8000.00", "", "", "", "6500.00", "1500.00", "0"],
        ]
    )


def read(file: IO[bytes], order: Order | None = None) -> list[ImportedCount]:
    """Checks every row. It writes nothing, and raises BadInput at the first fault."""
    table_of, house = table_among(Tray.codes()), House.get()
    found: dict[tuple[date, str], list[FileRow]] = defaultdict(list)
    day = table = None
    shifts = tuple(days.shifts(house))
    columns = [replace(c, values=shifts) if c.name == "shift" else c for c in COLUMNS]
    for row in _rows(limits.read_whole(file), columns, order):
        # A cell that is merged down several rows is saved only in the first of them.
        is_part = row.text("shift") or row.text("box")
        day = row.day("day") or day
        table = row.read("table", table_of) or (table if is_part else None)
        if day is None or table is None:
            raise row.fault(
                "cell-empty", "table" if day else "day", "is empty: fill it in, or remove the row"
            )
        found[day, table].append(row)
    if not found:
        raise BadInput("file-empty", "the file has no counts: fill in a row for each table and day")
    counts = [
        _counted(day, table, shift, boxes)
        for (day, table), rows in found.items()
        for shift, boxes in _by_shift(rows, drop.entered(table, day).shifts(house)).items()
    ]
    return sorted(counts, key=lambda counted: counted.rows)


def left_due(counts: list[ImportedCount]) -> list[tuple[date, str, list[str]]]:
    """Each day and table whose drop would still lack some shifts, with those shifts."""
    house = House.get()
    due: dict[tuple[date, str], list[str]] = {}
    for counted in counts:
        table, day, shift = counted.count.table, counted.count.day, counted.count.shift
        others = drop.entered(table, day).due_after(shift, house)
        due[day, table] = [other for other in due.get((day, table), others) if other != shift]
    return [(day, table, shifts) for (day, table), shifts in due.items() if shifts]


def book(
    counts: list[ImportedCount],
    by: str,
    file: str,
    progress: Callable[[int, int], None] | None = None,
) -> tuple[str, list[PendingDrop]]:
    """Says what was done, and gives any that the books would no longer take."""
    new = [counted.count for counted in counts if counted.changes]
    left = pending_drops.book(new, by, file, progress)
    return summary("Booked", len(new) - len(left), len(counts) - len(left)), left


def summary(verb: str, booked: int, counts: int) -> str:
    return f"{verb} {booked} count{'s' * (booked != 1)}; skipped {counts - booked} already entered."


def _rows(content: bytes, columns: list[FileColumn], order: Order | None) -> list[FileRow]:
    """The file needs a column for the drop, or else one for cash."""

    def needing(name: str) -> list[FileRow]:
        needed = [replace(c, required=True) if c.name == name else c for c in columns]
        return read_rows(content, needed, order, max_rows=MAX_ROWS)

    try:
        return needing("drop")
    except NoHeader as no_drop:
        try:
            return needing("cash")
        except NoHeader:
            raise no_drop from None


def _by_shift(rows: list[FileRow], shifts: list[str]) -> dict[str, list[FileRow]]:
    """One table's day. A row with no shift is all of the day, and one with no box all its shift."""
    groups: dict[str, dict[str, FileRow]] = defaultdict(dict)
    for row in rows:
        shift, box = _shift(row.text("shift") or "", shifts), (row.text("box") or "").casefold()
        if groups and bool(shift) == (drop.WHOLE_DAY in groups):
            raise _counted_twice(row, rows[0], "give every row of this table's day its shift")
        boxes = groups[shift]
        if box in boxes or (boxes and bool(box) == ("" in boxes)):
            other = boxes.get(box) or next(iter(boxes.values()))
            raise _counted_twice(row, other, "give each its own name under shift or box")
        boxes[box] = row
    return {shift: list(boxes.values()) for shift, boxes in groups.items()}


def _counted_twice(row: FileRow, other: FileRow, fix: str) -> BadInput:
    return row.fault(
        "counted-twice", "table", f"row {other.number} counts the same day: remove one, or {fix}"
    )


def _shift(typed: str, shifts: list[str]) -> str:
    """The house's name for it: "Graveyard", "Grave shift" and "G" are all "grave"."""
    word, names = key(typed).removesuffix("shift"), {key(name): name for name in shifts if name}
    if word not in names and word in ("all", "allday", "wholeday"):
        return drop.WHOLE_DAY
    if not word:
        return typed
    fits = [
        name
        for known, name in names.items()
        if word.isalpha() and (known.startswith(word) or word in (f"{known}s", f"{known}yard"))
    ]
    return names.get(key(typed)) or names.get(word) or (fits[0] if len(fits) == 1 else typed)


def _counted(day: date, table: str, shift: str, rows: list[FileRow]) -> ImportedCount:
    reason = next(filter(None, (row.text("reason") for row in rows)), "")
    count = drop.DropCount(table, day, sum(map(_cents, rows)), reason, shift)
    count = count._replace(kinds=drop.Kinds.total(_kinds(row) for row in rows if _cents(row)))
    _check_no_box_is_a_total(rows)
    numbers, entered = [row.number for row in rows], drop.entered(table, day)
    if not entered.has(count) and _was_entered(count):
        return ImportedCount(
            count, numbers, entered.cents[shift], is_entered=False, is_outdated=True
        )
    try:
        return ImportedCount(
            count, numbers, drop.check(count), entered.has(count), is_outdated=False
        )
    except BadInput as error:
        raise error.at(f"row {rows[0].number}") from None


def _was_entered(count: drop.DropCount) -> bool:
    """A first count stores no reason, so only its amounts are compared."""
    same = Drop.objects.filter(table=count.table, played_on=count.day, cents=count.cents)
    if count.kinds:
        same = same.filter(marker_cents=count.kinds.marker, coupon_cents=count.kinds.coupon)
    return same.filter(shift=count.shift or None, reason__in=("", count.reason)).exists()


def _check_no_box_is_a_total(rows: list[FileRow]) -> None:
    """Whatever a count room calls its totals, adding one in would double the drop."""
    whole = sum(map(_cents, rows))
    names = [row.text("box") or "" for row in rows]
    is_word = ["+" in name or (len(key(name)) > 2 and key(name).isalpha()) for name in names]
    for row, word in zip(rows, is_word, strict=True):
        if whole and word and 2 * _cents(row) == whole and (len(rows) > 2 or not all(is_word)):
            raise row.fault(
                "box-is-a-total",
                "box",
                f"{quote(row.text('box'))} holds as much as the other boxes together: "
                "if it is their total, call it Total; if it is a box, give it a number",
            )


def _cents(row: FileRow) -> int:
    total = _amount(row, "drop")
    if total is None and (kinds := _kinds(row)):
        return sum(kinds)
    if total is None:
        raise row.fault(
            "cell-empty", "drop", "is empty: write 0 for an empty box, or remove the row"
        )
    return total


def _kinds(row: FileRow) -> drop.Kinds | None:
    """An empty kind is 0, except that cash is whatever the others leave of a given drop."""
    total, cash, markers, coupons = (_amount(row, name) for name in ("drop", *_KINDS))
    if cash is None and markers is None and coupons is None:
        return None
    paper = (markers or 0, coupons or 0)
    kinds = drop.Kinds(max((total or 0) - sum(paper), 0) if cash is None else cash, *paper)
    if total is not None and total != sum(kinds):
        raise row.fault(
            "drop-kinds-disagree",
            "drop",
            f"is {dollars(total)}, but its cash, markers and coupons add up to "
            f"{dollars(sum(kinds))}: put right whichever is wrong",
        )
    return kinds


def _amount(row: FileRow, name: str) -> int | None:
    cents = None if row.text(name) in DASHES else row.cents(name)
    if cents is not None and cents < 0:
        raise row.fault(
            "negative-amount", name, f"{quote(row.text(name))} is negative: give what the box held"
        )
    return cents
