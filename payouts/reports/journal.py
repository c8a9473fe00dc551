from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from payouts import figures, lumping, reconciliation
from payouts.models import ChipSlip
from payouts.query import Query
from payouts.reconciliation import TableDay
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up

# What the counts add to the ledger's own entries: the debit, the credit, and the report behind it.
_COUNTED = {
    "Fills": ("tray", "cage", "payouts:master"),
    "Credits": ("cage", "tray", "payouts:master"),
    "Drop": ("count-room", "tray", "payouts:master"),
    "Chips over or short": ("tray", "over-short", "payouts:variance"),
}


class Journal(Report):
    name = "journal"
    url_name = "payouts:journal"
    title = "Journal"
    about = "Balanced entries for the general ledger."
    groupings = ("account", "day", "table")
    filters = ("table",)
    headline = ("debit", "credit")

    def total(self, query: Query) -> Row:
        # Each group nets its own accounts, so here the grouping does change the total.
        return self.total_by_adding(query) if query.by == "day" else self.sheet(query).total

    def sheet(self, query: Query) -> Sheet:
        by = () if query.by == "account" else (query.by,)
        play = figures.read(query, figures.ACCOUNTS.values(), *by)
        counts: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
        lines = lumping.table_days(query)
        for line in lines:
            counts[tuple(getattr(line, name) for name in by)].update(_counted(line))
        rows = []
        for key in sorted(play.keys() | counts.keys()):
            part = query.within(*key) if key else query
            for row in _entries(part, play.get(key, Counter()), counts[key]):
                row.cells |= {query.by: key[0]} if key else {}
                rows.append(row)
        columns = [
            *(query.key_column._replace(key=name) for name in by),
            Column("account", "Account", ColumnKind.TEXT),
            Column("memo", "For", ColumnKind.TEXT),
            Column("debit", "Debit"),
            Column("credit", "Credit"),
        ]
        note = "A table's fills, credits, drop and variance join the journal once its drop is in."
        total = add_up(columns, rows)
        waiting = [line for line in lines if line.was_counted and not line.is_reckoned]
        total.is_partial = bool(waiting)
        return Sheet(columns, rows, total, [note], reconciliation.left_out(waiting))


def _counted(line: TableDay) -> dict[str, int]:
    if not line.is_reckoned:
        return {"Drop": line.drop or 0} if line.is_drop_alone else {}
    kind = ChipSlip.Kind
    amounts = (line.chips(kind.FILL), line.chips(kind.CREDIT), line.drop or 0, line.variance)
    return dict(zip(_COUNTED, amounts, strict=True))


def _entries(query: Query, play: Counter[str], counts: Counter[str]) -> Iterator[Row]:
    for account, figure in figures.ACCOUNTS.items():
        if cents := play[figure.key]:
            yield _line(account.value, str(account.label), cents, figure.url(query))
    for memo, (debit, credit, report) in _COUNTED.items():
        if cents := counts[memo]:
            url = query.url(report, "table-day")
            yield _line(debit, memo, -cents, url)
            yield _line(credit, memo, cents, url)


def _line(account: str, memo: str, credit_cents: int, url: str) -> Row:
    side = "credit" if credit_cents > 0 else "debit"
    return Row({"account": account, "memo": memo, side: abs(credit_cents)}, {side: url})
