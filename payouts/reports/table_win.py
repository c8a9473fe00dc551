"""The two reports that rest on chip counts."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from payouts import lumping, splits
from payouts.models import ChipSlip
from payouts.query import Query
from payouts.reconciliation import TableDay, left_out
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up, share

_SPLIT_NOTES = {
    "shift": "A shift has its own figures where its tray was counted as it began and as it ended, "
    "and its drop was counted apart. Its status is that of the whole day.",
    "game": "A day on which a table dealt more than one game is listed under all their names.",
}


def _keyed(query: Query, lines: list[TableDay]) -> Iterable[tuple[Any, TableDay]]:
    """Each line, or each part of one, after the key of its group."""
    if query.by == "shift":
        return splits.by_shift(query, lines)
    if query.by == "game":
        return splits.by_game(query, lines)
    return ((getattr(line, query.by), line) for line in lines)


class _ByTableDay(Report):
    groupings = ("table", "day", "table-day", "shift", "game")
    filters = ("table",)
    needs_chip_counts = True
    amounts: ClassVar[tuple[Column, ...]]
    remarks: ClassVar[tuple[Column, ...]] = ()  # of a single table's day
    note: ClassVar[str]

    @abstractmethod
    def cells(self, line: TableDay) -> dict[str, Any]: ...

    def known(self, line: TableDay) -> dict[str, Any]:
        """What may be shown of a line that is not yet reconciled."""
        return {}

    def sum_of(self, lines: Sequence[TableDay]) -> Row:
        """A sum is unknown if all its parts are, and partial if some are."""
        rows = [Row(self.cells(line) if line.is_reckoned else self.known(line)) for line in lines]
        total = add_up(self.amounts, rows)
        for column in self.amounts:
            if rows and not any(column.key in row.cells for row in rows):
                total.cells[column.key] = None
        if not total.cells.get("off_tray"):
            total.cells.pop("off_tray", None)  # so a row is the same whatever else is in its report
        total.is_partial = not all(line.is_reckoned for line in lines)
        return total

    def lines(self, query: Query) -> list[TableDay]:
        return lumping.table_days(query)

    def sheet(self, query: Query) -> Sheet:
        lines = self.lines(query)
        if query.by == "table-day":
            columns = [
                Column("day", "Day", ColumnKind.DAY),
                Column("table", "Table", ColumnKind.TEXT),
            ]
            columns += [*self.amounts, Column("status", "Status", ColumnKind.TEXT), *self.remarks]
            rows = [self._line_row(line) for line in lines]
        else:
            columns = [query.key_column, *self.amounts, Column("status", "Status", ColumnKind.TEXT)]
            groups: dict[Any, list[TableDay]] = defaultdict(list)
            for key, part in _keyed(query, lines):
                groups[key].append(part)
            rows = [self._group_row(query, key, groups[key]) for key in sorted(groups)]
        total = self.sum_of(lines)
        if query.by != "table-day":
            total.links = self._links(total, query.url(self.url_name, "table-day"))
        if not any(line.off_tray for line in lines):
            columns = [column for column in columns if column.key != "off_tray"]
        notes = [self.note, *([_SPLIT_NOTES[query.by]] if query.by in _SPLIT_NOTES else [])]
        return Sheet(columns, rows, total, notes, left_out(lines))

    def _links(self, row: Row, url: str) -> dict[str, str]:
        money = (column.key for column in self.amounts if column.kind == ColumnKind.MONEY)
        return {key: url for key in money if row.cells.get(key) is not None}

    def _line_row(self, line: TableDay) -> Row:
        row = self.sum_of([line])
        row.links = self._links(row, line.url) | {"status": line.url}
        row.badges["status"] = line.status.badge
        row.cells |= self.cells(line) if line.is_reckoned else {}
        row.cells |= {"day": line.day, "table": line.table, "status": line.status_text}
        return row

    def _group_row(self, query: Query, key: Any, lines: list[TableDay]) -> Row:
        part = query if query.by in _SPLIT_NOTES else query.within(key)
        url = part.url(self.url_name, "table-day")
        row = self.sum_of(lines)
        row.links = self._links(row, url)
        # A group takes the status of the line that most needs attention.
        order = ["error", "warning", "info", "success"]
        statuses = {line.status for line in lines if not line.is_adjustment}
        status = min(
            statuses or {lines[0].status},
            key=lambda status: (order.index(status.badge), status == status.BALANCED, status),
        )
        row.cells |= {"key": key, "status": str(status)}
        row.links["status"], row.badges["status"] = url, status.badge
        return row


class Master(_ByTableDay):
    name = "master"
    url_name = "payouts:master"
    title = "Master game report"
    about = "What each table won, by the chips that were counted."
    headline = ("win", "drop", "hold", "fills", "credits")
    charted = "win"
    amounts = (
        Column("opener", "Opener"),
        Column("fills", "Fills"),
        Column("credits", "Credits"),
        Column("closer", "Closer"),
        Column("drop", "Drop"),
        Column("off_tray", "Prizes off the tray"),
        Column("win", "Win"),
        Column("hold", "Hold", ColumnKind.SHARE),
        Column("rake", "Rake, inside win"),
    )
    note = (
        "Win = closer − opener + credits − fills + drop − prizes not paid from the tray, such "
        "as those that the cage paid. Hold = win ÷ drop. Openers and closers "
        "are summed over every session. The rake is that of the rounds which these counts hold. "
        "It is already inside win: never add it again."
    )

    def lines(self, query: Query) -> list[TableDay]:
        # A corrected round changes no count.
        return [line for line in super().lines(query) if line.drop or not line.is_adjustment]

    def cells(self, line: TableDay) -> dict[str, Any]:
        kind = ChipSlip.Kind
        return {
            "opener": line.chips(kind.OPENER),
            "fills": line.chips(kind.FILL),
            "credits": line.chips(kind.CREDIT),
            "closer": line.chips(kind.CLOSER),
            "drop": line.drop or 0,
            **({"off_tray": line.off_tray} if line.off_tray else {}),
            "win": line.win,
            "rake": line.rake,
        }

    def known(self, line: TableDay) -> dict[str, Any]:
        return {"drop": line.drop} if line.is_drop_alone else {}

    def sum_of(self, lines: Sequence[TableDay]) -> Row:
        total = super().sum_of(lines)
        # A drop whose win is unknown has no hold, and nor has a recount without its day.
        held = [line for line in lines if line.is_reckoned]
        dropped = sum(line.drop or 0 for line in held)
        has_hold = not all(line.is_adjustment for line in held)
        total.cells["hold"] = share(total.cells["win"], dropped) if has_hold else None
        return total


class Variance(_ByTableDay):
    name = "variance"
    url_name = "payouts:variance"
    title = "Variance"
    about = "The counted win, against the win that the recorded payments give."
    groupings = ("table-day", "table", "day", "shift", "game")
    headline = ("variance", "counted", "recorded")
    charted = "variance"
    amounts = (
        Column("counted", "Counted win"),
        Column("recorded", "Recorded win"),
        Column("variance", "Variance"),
    )
    remarks = (Column("note", "Explanation", ColumnKind.TEXT),)
    note = (
        "A negative variance is chips that left the tray with no record, such as an overpayment "
        "confirmed as paid as shown. An adjustment puts right the variance of a closed day."
    )

    def cells(self, line: TableDay) -> dict[str, Any]:
        note = f"For {line.adjusts}, which was already closed" if line.is_adjustment else ""
        if said := line.explanation:
            note = f"{said.text} ({said.by})"
        return {
            "counted": line.win,
            "recorded": line.recorded,
            "variance": line.variance,
            "note": note,
        }
