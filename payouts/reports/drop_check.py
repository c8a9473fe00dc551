from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.urls import reverse

from payouts import drop_check
from payouts.drop import Kinds
from payouts.drop_check import DropCheck
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet

_AMOUNTS = (
    Column("drop", "Counted drop"),
    Column("buy_ins", "Recorded buy-ins"),
    Column("difference", "Difference"),
    Column("cash_difference", "In cash"),
    Column("marker_difference", "In markers"),
    Column("coupon_difference", "In coupons"),
)


class DropAgainstBuyIns(Report):
    name = "drop-check"
    url_name = "payouts:drop-check"
    title = "Drop against buy-ins"
    about = "What the boxes held, against the buy-ins that were recorded at the tables."
    empty = "No table's drop is complete for these days and filters."
    groupings = ("table-day", "table", "day")
    filters = ("table",)
    headline = ("difference", "drop", "buy_ins")
    charted = "difference"
    needs_chip_counts = True

    def total(self, query: Query) -> Row:
        return self.total_by_adding(replace(query, by="table"))

    def sheet(self, query: Query) -> Sheet:
        checks = drop_check.checks(query)
        if query.by == "table-day":
            keys = [Column("day", "Day", ColumnKind.DAY), Column("table", "Table", ColumnKind.TEXT)]
            rows = [_line(check) for check in checks]
        else:
            groups: dict[Any, list[DropCheck]] = defaultdict(list)
            for check in checks:
                groups[getattr(check, query.by)].append(check)
            keys = [query.key_column]
            rows = [self._group(query, key, groups[key]) for key in sorted(groups)]
        note = (
            "A table's day is listed once all its drop is in. A negative difference is buy-ins "
            "that did not reach the count room. A positive one is buy-ins that nobody recorded. "
            "The difference in each kind is known only where every box was counted by kind."
        )
        return Sheet([*keys, *_AMOUNTS], rows, Row(_sums(checks)), [note])

    def _group(self, query: Query, key: Any, checks: list[DropCheck]) -> Row:
        url = query.within(key).url(self.url_name, "table-day")
        return Row({"key": key, **_sums(checks)}, {"difference": url})


def _line(check: DropCheck) -> Row:
    url = reverse("payouts:table-day", args=[check.day, check.table])
    return Row({"day": check.day, "table": check.table, **_sums([check])}, {"difference": url})


def _sums(checks: Sequence[DropCheck]) -> dict[str, int | None]:
    cells: dict[str, int | None] = {
        "drop": sum(check.counted_cents for check in checks),
        "buy_ins": sum(check.recorded_cents for check in checks),
        "difference": sum(check.difference_cents for check in checks),
    }
    for place, kind in enumerate(Kinds._fields):
        known = [check.counted[place] - check.recorded[place] for check in checks if check.counted]
        cells[f"{kind}_difference"] = sum(known) if len(known) == len(checks) else None
    return cells
