import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cache
from typing import IO, Any

from django.utils import timezone
from xlsxwriter import Workbook

from payouts.exports.printout import Printout
from payouts.sheet import ColumnKind, Row, as_shown

_NUMBER_FORMATS = {
    ColumnKind.TEXT: "@",
    ColumnKind.DAY: "yyyy-mm-dd",
    ColumnKind.TIME: "yyyy-mm-dd hh:mm",
    ColumnKind.COUNT: "#,##0",
    ColumnKind.MONEY: "$#,##0.00;[Red]-$#,##0.00",
    ColumnKind.SHARE: "0.00%",
}
_HEADER = {"bold": True, "text_wrap": True, "bg_color": "#0f5c42", "font_color": "#ffffff"}


def write(printouts: Sequence[Printout], file: IO[bytes]) -> None:
    with Workbook(file, {"in_memory": True}) as book:
        for printout in printouts:
            _add_page(book, printout)


def _add_page(book: Any, printout: Printout) -> None:
    style = cache(lambda **options: book.add_format(options))
    page = book.add_worksheet(re.split(r" by |[,:]", printout.title)[0][:31])
    columns, rows = printout.sheet.columns, printout.sheet.rows

    def put(line: int, row: Row, **options: object) -> None:
        for place, column in enumerate(columns):
            value = row.cells.get(column.key)
            align = "right" if column.is_number else "left"
            look = style(num_format=_NUMBER_FORMATS[column.kind], align=align, **options)
            if value is None:
                page.write_blank(line, place, None, look)
            elif isinstance(value, str):
                # Never `write`, which would take "=1+1" for a formula.
                page.write_string(line, place, value, look)
            elif isinstance(value, datetime):
                page.write_datetime(line, place, timezone.make_naive(value), look)
            elif isinstance(value, date):
                page.write_datetime(line, place, value, look)
            elif column.kind == ColumnKind.SHARE:
                page.write_number(line, place, float(as_shown(value)), look)
            else:
                number = value / 100 if column.kind == ColumnKind.MONEY else value
                page.write_number(line, place, number, look)

    page.write_string(0, 0, printout.title, style(bold=True, font_size=14))
    for line, (label, text) in enumerate(printout.heading.items(), 1):
        page.write_string(line, 0, label, style(bold=True))
        page.write_string(line, 1, text)
    top = len(printout.heading) + 2
    page.set_row(top, 32)
    for place, column in enumerate(columns):
        align = "right" if column.is_number else "left"
        page.write_string(top, place, column.label, style(align=align, **_HEADER))
        longest = max((len(column.show(row)) for row in rows), default=0)
        page.set_column(place, place, min(max(longest + 2, 16), 60))
    for line, row in enumerate(rows, top + 1):
        put(line, row)
    end = top + len(rows) + 1
    put(end, printout.total, bold=True, top=1)
    for line, row in enumerate(printout.to_date, end + 2):
        put(line, row, italic=True)
    for line, note in enumerate(printout.notes, end + len(printout.to_date) + 3):
        page.write_string(line, 0, note)
    page.freeze_panes(top + 1, 1)
    page.repeat_rows(top)
    page.set_landscape()
    page.fit_to_pages(1, 0)
