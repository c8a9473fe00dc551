"""Tables' days for a report's total alone, in few lines however many days there are."""

from collections import Counter
from dataclasses import fields, replace
from typing import Final

from payouts import closed_runs, reconciliation
from payouts.query import Query
from payouts.reconciliation import TableDay

_SUMMED: Final = [field.name for field in fields(TableDay) if field.type is int]


def table_days(query: Query) -> list[TableDay]:
    """As `reconciliation.table_days`. For a total, a table's days that are alike become one."""
    if not query.only_total or query.by in ("day", "table-day"):
        return reconciliation.table_days(query)
    plain = Query(query.first, query.last, "", query.filters, query.hidden_round)
    return [line for part in closed_runs.over(plain, _lumped) for line in part]


def _lumped(query: Query) -> list[TableDay]:
    lumps: dict[tuple[object, ...], TableDay] = {}
    for line in reconciliation.table_days(query):
        if (lump := lumps.get(kind := _kind(line))) is None:
            lumps[kind] = replace(line, slips=Counter(line.slips))
            continue
        for name in _SUMMED:
            setattr(lump, name, getattr(lump, name) + getattr(line, name))
        lump.slips.update(line.slips)  # a Counter, so this adds
        lump.drop = lump.drop and lump.drop + (line.drop or 0)
    return list(lumps.values())


def _kind(line: TableDay) -> tuple[object, ...]:
    """All that decides how a line counts toward a total. Amounts of one sign cannot cancel."""
    drop = line.drop and (1 if line.drop > 0 else -1)
    return (
        *(line.table, line.is_adjustment, line.is_closed, line.was_counted, bool(line.slips)),
        *(line.sessions_open, drop, bool(line.shifts_due), bool(line.awaits_drop_of)),
    )
