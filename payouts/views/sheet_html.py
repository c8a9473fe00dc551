"""Sheets, as the templates draw them."""

from collections.abc import Sequence

from casino import charts
from paigow.documents import Json
from payouts.sheet import Column, Row, Sheet, in_dollars


def cells(columns: Sequence[Column], rows: Sequence[Row]) -> list[list[Json]]:
    """Rows as payouts/rows.html draws them."""
    return [
        [
            {
                "column": column,
                "text": column.show(row),
                "url": row.links.get(column.key),
                "badge": row.badges.get(column.key),
                "negative": column.is_number and (row.cells.get(column.key) or 0) < 0,
            }
            for column in columns
        ]
        for row in rows
    ]


def table(sheet: Sheet, rows: Sequence[Row] | None = None) -> Json:
    """A sheet as payouts/sheet.html draws it, with all its rows or only some."""
    has_total = bool(sheet.total.cells)
    return {
        "columns": sheet.columns,
        "caveats": sheet.caveats,
        "rows": cells(sheet.columns, sheet.rows if rows is None else rows),
        "foot": cells(sheet.columns, [sheet.labelled("Total", sheet.total)] if has_total else []),
    }


def chart(sheet: Sheet, key: str, width: int = 1180) -> Json | None:
    if (bars := sheet.bars(key)) is None:
        return None
    drawn = list(map(charts.Bar, bars.names, bars.cents))
    return charts.bar_chart(bars.title, drawn, in_dollars, width)
