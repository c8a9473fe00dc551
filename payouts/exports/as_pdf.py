"""PDFs, set by Typst from `printout.typ`. It picks a font for each script, joins letters, and
breaks lines and pages. The fonts are Noto's, and go into the file."""

import json
import subprocess
import sys
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO

from casino import charts
from paigow.documents import Json
from paigow.errors import BadInput
from payouts.exports.printout import Printout
from payouts.sheet import Column, ColumnKind, Row, in_dollars

MAX_ROWS = 2_000  # Typst takes about 100 MB for each thousand

_TYPESET = (sys.executable, "-P", Path(__file__).with_name("typeset.py"))
# In points, as the layout has them.
_PAGE_WIDTH, _CELL_PADDING, _LETTER_WIDTH, _NARROWEST_TEXT = 724, 9, 4.7, 56
_TALLEST_PILE = 6


def write(printouts: Sequence[Printout], file: IO[bytes]) -> None:
    for printout in printouts:
        if (count := len(printout.sheet.rows)) > MAX_ROWS:
            raise BadInput(
                "export-too-large",
                f"That is {count:,} rows, and a PDF holds at most {MAX_ROWS:,}. Use XLSX or CSV.",
            )
    heading = printouts[0].heading
    given = {
        "footer": _printable(" · ".join(heading[name] for name in ("Property", "Period", "Made"))),
        "sections": [_section(printout) for printout in printouts],
    }
    made = subprocess.run(
        _TYPESET, input=json.dumps(given).encode(), stdout=subprocess.PIPE, check=True
    )
    file.write(made.stdout)


def within_limit(printout: Printout) -> Printout:
    """With only its totals if it has too many rows, for a PDF that comes with other formats."""
    sheet = printout.sheet
    if len(sheet.rows) <= MAX_ROWS:
        return printout
    caveat = f"Its {len(sheet.rows):,} rows are too many to print. The XLSX and CSV have them."
    return replace(printout, sheet=replace(sheet, rows=[], caveats=[*sheet.caveats, caveat]))


def _section(printout: Printout) -> Json:
    columns = printout.sheet.columns

    def cells(rows: Sequence[Row]) -> list[list[str]]:
        return [[_printable(column.show(row)) for column in columns] for row in rows]

    rows, [total], to_date = map(cells, (printout.sheet.rows, [printout.total], printout.to_date))
    widths = _widths(columns, [*rows, total, *to_date])
    return {
        "title": _printable(printout.title),
        "heading": [(label, _printable(text)) for label, text in printout.heading.items()],
        "columns": [
            {"label": column.label, "is_number": column.is_number, "width": width}
            for column, width in zip(columns, widths, strict=True)
        ],
        "rows": rows,
        "total": total,
        "to_date": to_date,
        "notes": [_printable(note) for note in printout.notes],
        "chart": _chart(printout),
    }


def _chart(printout: Printout) -> Json | None:
    if (bars := printout.sheet.bars(printout.charted)) is None:
        return None
    drawn = list(map(charts.Bar, map(_printable, bars.names), bars.cents))
    return charts.bar_chart(bars.title, drawn, in_dollars)


def _widths(columns: Sequence[Column], rows: Sequence[Sequence[str]]) -> list[float]:
    """Numbers get all the room that they need. The widest text gives way, and wraps."""
    widths = [
        max(map(_width, [*column.label.split(), *(row[place] for row in rows)]))
        for place, column in enumerate(columns)
    ]
    texts = [place for place, column in enumerate(columns) if column.kind == ColumnKind.TEXT]
    while sum(widths) > _PAGE_WIDTH and texts:
        widest = max(texts, key=widths.__getitem__)
        if widths[widest] < _NARROWEST_TEXT:
            break
        widths[widest] *= 0.95
    spare = max(_PAGE_WIDTH - sum(widths), 0)
    return [width + spare / len(widths) for width in widths]


def _width(text: str) -> float:
    """An estimate, in which a Chinese character or an emoji counts as two letters."""
    wide = 0 if text.isascii() else sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return (len(text) + wide) * _LETTER_WIDTH + _CELL_PADDING


def _split_accent_piles(text: str) -> str:
    """Accents piled on one letter would print over other rows, so a tall pile is set in parts."""
    letters, piled = [], 0
    for char in text:
        piled = piled + 1 if unicodedata.category(char).startswith("M") else 0
        letters.append(f" ◌{char}" if piled and piled % _TALLEST_PILE == 0 else char)
    return "".join(letters)


def _printable(text: str) -> str:
    """On one line. A control code has no shape, so it is given by its number, as in [U+0007]."""
    # A hyphen, so that an amount copied into a spreadsheet is still a number.
    text = " ".join(unicodedata.normalize("NFC", text).replace("−", "-").split())
    if not text.isascii():
        text = _split_accent_piles(text)
    if text.isprintable():
        return text
    return "".join(
        f"[U+{ord(char):04X}]" if unicodedata.category(char) in ("Cc", "Cs") else char
        for char in text
    )
