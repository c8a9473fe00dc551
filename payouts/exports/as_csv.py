import csv
import io
from collections.abc import Iterator, Sequence
from typing import IO, Any

from casino.spreadsheet.writing import ENCODING, escape_formula
from payouts.exports.printout import Printout
from payouts.sheet import Row


def write(printouts: Sequence[Printout], file: IO[bytes]) -> None:
    text = io.StringIO()
    for printout in printouts:
        csv.writer(text).writerows(_lines(printout))
    file.write(text.getvalue().encode(ENCODING))


def _lines(printout: Printout) -> Iterator[list[Any]]:
    columns = printout.sheet.columns

    def line(row: Row) -> list[Any]:
        cells = ((column, row.cells.get(column.key)) for column in columns)
        return [escape_formula(v) if isinstance(v, str) else column.plain(v) for column, v in cells]

    for label, value in {"Report": printout.title, **printout.heading}.items():
        yield [label, escape_formula(value)]
    yield []
    yield [column.label for column in columns]
    yield from map(line, [*printout.sheet.rows, printout.total])
    if printout.to_date:
        yield []
        yield from map(line, printout.to_date)
    if printout.notes:
        yield []
        yield from (["Note", escape_formula(note)] for note in printout.notes)
