"""The two reports that rest on chip counts."""

from abc import abstractmethod
from collections import defaultdict
from typing import Any, ClassVar

from django.template.defaultfilters import pluralize

from payouts import reckoning
from payouts.models import ChipSlip
from payouts.reckoning import TableDay
from payouts.reports.base import Query, Report
from payouts.reports.sheet import Column, Kind, Row, Sheet, add_up, share


class _ByTableDay(Report):
    groupings = ("table", "day", "table-day")
    filters = ("table",)
    needs_chip_counts = True
    amounts: ClassVar[tuple[Column, ...]]
    remarks: ClassVar[tuple[Column, ...]] = ()  # of a single table's day
    note: ClassVar[str]

    @abstractmethod
    def cells(self, line: TableDay) -> dict[str, Any]: ...

    def finish(self, row: Row) -> Row:
        """Adds what cannot be summed."""
        return row

    def lines(self, query: Query) -> list[TableDay]:
        return reckoning.table_days(query)

    def sheet(self, query: Query) -> Sheet:
        lines = self.lines(query)
        if query.by == "table-day":
            columns = [Column("day", "Day", Kind.DAY), Column("table", "Table", Kind.TEXT)]
            columns += [*self.amounts, Column("status", "Status", Kind.TEXT), *self.remarks]
            rows = [self._line_row(line) for line in lines]
        else:
            columns = [query.key_column, *self.amounts, Column("status", "Status", Kind.TEXT)]
            groups: dict[Any, list[TableDay]] = defaultdict(list)
            for line in lines:
                groups[getattr(line, query.by)].append(line)
            rows = [self._group_row(query, key, groups[key]) for key in sorted(groups)]
        total = self.finish(add_up(columns, rows))
        if query.by != "table-day":
            total.links = self._links(query.url(self.url_name, "table-day"))
        notes = [self.note]
        if left_out := sum(not line.is_reckoned for line in lines):
            notes.append(
                f"Left out: {left_out:,} table day{pluralize(left_out)} without a closer or a "
                "drop. No figure is shown before then, so that the drop is counted blind."
            )
        return Sheet(columns, rows, total, notes)

    def _links(self, url: str) -> dict[str, str]:
        return {column.key: url for column in self.amounts if column.kind == Kind.MONEY}

    def _unknown(self) -> dict[str, Any]:
        return {column.key: None for column in self.amounts}

    def _line_row(self, line: TableDay) -> Row:
        status, url = line.status, line.url
        row = Row(self._unknown(), {"status": url}, {"status": status.badge})
        if line.is_reckoned:
            row = self.finish(Row(self.cells(line), row.links | self._links(url), row.badges))
        row.cells |= {"day": line.day, "table": line.table, "status": str(status)}
        return row

    def _group_row(self, query: Query, key: Any, lines: list[TableDay]) -> Row:
        url = query.within(key).url(self.url_name, "table-day")
        row = Row(self._unknown())
        if reckoned := [Row(self.cells(line)) for line in lines if line.is_reckoned]:
            row = self.finish(add_up(self.amounts, reckoned))
            row.links = self._links(url)
        # The line that most needs attention speaks for the group.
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
        Column("win", "Win"),
        Column("hold", "Hold", Kind.SHARE),
        Column("rake", "Rake, inside win"),
    )
    note = (
        "Win = closer − opener + credits − fills + drop. Hold = win ÷ drop. Openers and closers "
        "are summed over every session. Rake is already inside win: never add it again."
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
            "win": line.win,
            "rake": line.rake,
        }

    def finish(self, row: Row) -> Row:
        row.cells["hold"] = share(row.cells["win"], row.cells["drop"])
        return row


class Variance(_ByTableDay):
    name = "variance"
    url_name = "payouts:variance"
    title = "Variance"
    about = "The counted win, against the win that the recorded payments give."
    groupings = ("table-day", "table", "day")
    headline = ("variance", "counted", "recorded")
    charted = "variance"
    amounts = (
        Column("counted", "Counted win"),
        Column("recorded", "Recorded win"),
        Column("variance", "Variance"),
    )
    remarks = (Column("note", "Explanation", Kind.TEXT),)
    note = (
        "A negative variance is chips that left the tray with no record, such as an overpayment "
        "confirmed as paid as shown. An adjustment puts right the variance of a closed day."
    )

    def cells(self, line: TableDay) -> dict[str, Any]:
        note = "For an earlier day, which is closed" if line.is_adjustment else ""
        if said := line.explanation:
            note = f"{said.text} ({said.by})"
        return {
            "counted": line.win,
            "recorded": line.recorded,
            "variance": line.variance,
            "note": note,
        }
