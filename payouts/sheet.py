"""A report's rows, typed, before any format is chosen."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum
from typing import Any, NamedTuple

from django.utils import timezone

from paigow import money

MAX_BARS = 62


class ColumnKind(StrEnum):
    TEXT = "text"
    DAY = "day"
    TIME = "time"
    COUNT = "count"
    MONEY = "money"  # in cents
    SHARE = "share"  # of 1, shown as a percentage


class Column(NamedTuple):
    key: str
    label: str
    kind: ColumnKind = ColumnKind.MONEY

    @property
    def is_number(self) -> bool:
        return self.kind in (ColumnKind.COUNT, ColumnKind.MONEY, ColumnKind.SHARE)

    def show(self, row: "Row") -> str:
        """Its cell in `row` as a person reads it, on a page or on paper."""
        value = row.cells.get(self.key, "")
        if value is None:
            return "—"
        if isinstance(value, str):
            return value
        if isinstance(value, datetime):
            return f"{timezone.localtime(value):%Y-%m-%d %H:%M}"
        if isinstance(value, date):
            return value.isoformat()
        if self.kind == ColumnKind.MONEY:
            return money.dollars(value)
        text = f"{as_shown(value):.2%}" if self.kind == ColumnKind.SHARE else f"{value:,}"
        return text.replace("-", "−")

    def plain(self, value: Any) -> Any:
        """As a program reads it, in JSON or CSV."""
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, datetime):
            return timezone.localtime(value).isoformat(timespec="seconds")
        if isinstance(value, date):
            return value.isoformat()
        if self.kind == ColumnKind.MONEY:
            return money.plain(value)
        return round(float(value), 6) if self.kind == ColumnKind.SHARE else value


@dataclass
class Row:
    """Cells by their column's key. None is unknown, which is not zero; an absent cell is blank."""

    cells: dict[str, Any]
    links: dict[str, str] = field(default_factory=dict)
    badges: dict[str, str] = field(default_factory=dict)  # success, warning, error or info
    is_partial: bool = False  # a sum that lacks some of its parts


class Bars(NamedTuple):
    title: str
    names: list[str]
    cents: list[int]


@dataclass
class Sheet:
    columns: Sequence[Column]
    rows: list[Row]
    total: Row
    notes: list[str] = field(default_factory=list)  # how to read it
    caveats: list[str] = field(default_factory=list)  # what its totals lack: every format has them

    def labelled(self, label: str, row: Row) -> Row:
        """`row`, named in the first column."""
        return replace(row, cells=row.cells | {self.columns[0].key: label})

    def bars(self, key: str) -> Bars | None:
        """A column of money as a chart, if the sheet is grouped into a chartable number of rows."""
        if not key or self.columns[0].key != "key" or not 1 < len(self.rows) <= MAX_BARS:
            return None
        groups = (row.cells["key"] for row in self.rows)
        return Bars(
            next(column.label for column in self.columns if column.key == key),
            [f"{name:%b} {name.day}" if isinstance(name, date) else name for name in groups],
            [row.cells.get(key) or 0 for row in self.rows],
        )

    def to_json(self) -> dict[str, Any]:
        def plain(row: Row) -> dict[str, Any]:
            return {c.key: c.plain(row.cells[c.key]) for c in self.columns if c.key in row.cells}

        figures = {"rows": [plain(row) for row in self.rows], "total": plain(self.total)}
        return figures | ({"notes": self.caveats} if self.caveats else {})


def add_up(columns: Sequence[Column], rows: Sequence[Row]) -> Row:
    """The sum of each column of money or counts."""
    keys = [column.key for column in columns if column.kind in (ColumnKind.MONEY, ColumnKind.COUNT)]
    return Row({key: sum(row.cells.get(key) or 0 for row in rows) for key in keys})


def in_dollars(cents: float) -> str:
    """For a chart's axis."""
    return money.chips(round(cents))


def share(part: int | None, whole: int | None) -> Decimal | None:
    return Decimal(part) / whole if part is not None and whole else None


def as_shown(share: Decimal) -> Decimal:
    """To a hundredth of a percent, halves up: the one rounding of pages, PDFs and workbooks."""
    return share.quantize(Decimal("0.0001"), ROUND_HALF_UP) or Decimal(0)  # never minus zero
