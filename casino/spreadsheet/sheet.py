"""A CSV file or a workbook, as rows of named cells."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from casino.spreadsheet import amounts, dates, delimited, limits, totals, workbook
from casino.spreadsheet.header import FileColumn, Header, Lines, key, unknown_column
from casino.spreadsheet.row import DASHES, FileRow, Style
from casino.spreadsheet.units import read_units, refuse_a_row_of_units
from paigow.errors import BadInput, quote

# How people and programs write an empty cell. Case matters: Na and Nan are names.
_NOTHING = frozenset({"", "N/A", "n/a", "NA", "NULL", "null", "None", "none", "NaN", "nan", "\\N"})
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
# A Chinese or Japanese keyboard types letters and digits full width.
_PLAIN = _INVISIBLE | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SIGNATURE = re.compile(r"(counted|prepared|checked|verified|approved|signed) by\b", re.IGNORECASE)
# A program that takes an id or a card's number for a number writes 412 as 412.0.
_MADE_DECIMAL = re.compile(r"^([0-9]{1,15})\.00?$")
_BEFORE_A_COMMA = re.compile(r"[-(]?\$?[0-9]+(\.[0-9]{3})*")
_AFTER_A_COMMA = re.compile(r"[0-9]{1,3}(\.[0-9]{1,2})?\)?")


def read_rows(
    content: bytes,
    columns: Sequence[FileColumn],
    order: dates.Order | None = None,
    max_rows: int = limits.MAX_ROWS,
) -> list[FileRow]:
    """The rows under the header, less any totals, which are checked against them."""
    source = workbook if content.startswith(workbook.SIGNATURE) else delimited
    header, lines = source.read(content, columns)
    units = read_units(header, columns)
    style = Style(order or units.order, units.utc)
    kinds = {column.name: column.kind for column in columns}
    layout = [kinds.get(name or "") for name in header.names]
    rows: list[FileRow] = []
    sums: list[FileRow] = []
    for number, cells in _kept(header, lines, layout, max_rows):
        is_total = _is_total(cells, layout)
        if not (rows or is_total):
            refuse_a_row_of_units(number, [c if c not in _NOTHING else "" for c in cells], layout)
        named = dict(_named(header, columns, layout, number, cells, is_total))
        (sums if is_total else rows).append(FileRow(style, number, named))
    _survey(style, rows, columns)
    totals.check(sums, rows, columns)
    return rows


def _kept(header: Header, lines: Lines, layout: Sequence[str | None], max_rows: int) -> Lines:
    """The lines that say something, tidied. A value that was cut in two is refused."""
    titles, width = [key(title) for title in header.titles], len(header.titles)
    first_width, narrowest, in_doubt = 0, width, None
    for count, (number, written) in enumerate(lines, 1):
        if count > max_rows:
            raise BadInput(
                "too-many-rows",
                f"the file is over the limit of {max_rows:,} rows: split it in parts",
            )
        cells = [_tidy(cell) if cell else "" for cell in written]
        filled = [cell for cell in cells if cell not in _NOTHING]
        if not filled or _is_aside(filled):
            continue
        if key(cells[0]) == titles[0] and [key(cell) for cell in cells] == titles:
            continue
        first_width = first_width or len(cells)
        # Some programs end every row with a separator. One long row is a value cut in two.
        if any(cells[width:]) or width < len(cells) != first_width:
            fix = f"put quotes round any value that holds {quote(header.separator)}"
            raise BadInput(
                "row-too-wide",
                f"row {number}: has {len(cells)} cells, and the header has {width}: "
                + (fix if header.separator else "name the column, or empty it"),
            )
        for place in _maybe_cut(cells, layout) if header.separator == "," else ():
            refusal = BadInput(
                "amount-cut-by-comma",
                f"row {number}: {quote(','.join(cells[place : place + 2]))} may be one amount that "
                "its comma has cut in two: put quotes round it, or write it with no comma",
            )
            if _is_surely_cut(cells[place + 1], layout[place + 1]):
                raise refusal
            in_doubt = in_doubt or (len(cells), refusal)
        narrowest = min(narrowest, len(cells))
        yield number, cells
    if in_doubt and in_doubt[0] > narrowest:
        raise in_doubt[1]


def _maybe_cut(cells: list[str], layout: Sequence[str | None]) -> Iterator[int]:
    """The places of amounts that the next cell could be the rest of."""
    for place in range(min(len(cells), len(layout)) - 1):
        if layout[place] == "amount" and _AFTER_A_COMMA.fullmatch(rest := cells[place + 1]):
            is_group = len(rest.partition(".")[0]) == 3 and len(cells[place].lstrip("-($")) <= 3
            could_be = is_group or layout[place + 1] in (None, "text")
            if could_be and _BEFORE_A_COMMA.fullmatch(cells[place]):
                yield place


def _is_surely_cut(rest: str, kind: str | None) -> bool:
    """A box may be numbered 250, and the next amount may be 250.00; nobody's note is either."""
    return (
        kind in (None, "text")
        or rest.startswith("0" if kind == "amount" else "000")
        or (kind != "amount" and "." in rest)
    )


def _is_total(cells: list[str], layout: Sequence[str | None]) -> bool:
    """Free text may say "total" of something else, unless it leads the row."""
    first = next(place for place, cell in enumerate(cells) if cell not in _NOTHING)
    return any(
        totals.is_total(cell)
        for place, (cell, kind) in enumerate(zip(cells, layout, strict=False))
        if cell and (kind in ("label", "date") or (place == first and kind != "amount"))
    )


def _named(
    header: Header,
    columns: Sequence[FileColumn],
    layout: Sequence[str | None],
    number: int,
    cells: list[str],
    is_total: bool,
) -> Iterator[tuple[str, str]]:
    for place, (name, cell) in enumerate(zip(header.names, cells, strict=False)):
        # Among amounts a dash may mean zero or nothing, so it is left for the column's reader.
        if cell in _NOTHING or (cell in DASHES and layout[place] != "amount"):
            continue
        if name and len(cell) > limits.MAX_CELL:
            raise BadInput(
                "cell-too-long",
                f"row {number}, {name}: is over the limit of {limits.MAX_CELL} characters",
            )
        if name and layout[place] in ("label", "code"):
            yield name, _MADE_DECIMAL.sub(r"\1", cell)
        elif name:
            yield name, cell
        elif not (is_total or header.passes_over(place)):
            advice = unknown_column(header.titles[place], columns)
            raise BadInput("unknown-column", f"row {number}: {quote(cell)} {advice}")


def _survey(style: Style, rows: list[FileRow], columns: Sequence[FileColumn]) -> None:
    """One amount or date that reads only one way says how to read the file's others."""

    def written(kind: str) -> dict[str, int]:
        """Each different cell of such columns, with the first row that has it."""
        names = [column.name for column in columns if column.kind == kind]
        return {r.cells[n]: r.number for r in reversed(rows) for n in names if n in r.cells}

    style.decimal_marks.update(filter(None, map(amounts.decimal_mark, written("amount"))))
    if style.order:
        return
    orders = {
        shown: f"{quote(cell)} in row {number}"
        for cell, number in written("date").items()
        if (shown := dates.order_shown(cell))
    }
    if len(orders) > 1:
        raise BadInput(
            "date-orders-mixed",
            f"{orders['mdy']} has the month first, but {orders['dmy']} has the day first: "
            "write every date the same way",
        )
    style.order = next(iter(orders), None)


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).translate(_PLAIN).split())
    # Both ways of telling a spreadsheet to keep a cell as text.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell.removeprefix("'")


def _is_aside(filled: list[str]) -> bool:
    """Whether a row is a comment, an example or a signature."""
    label, *rest = filled
    # Not any row that starts with #, or a slip numbered "# 42" would be lost without a word.
    if label.startswith("# Example" if rest else "#"):
        return True
    return bool(_SIGNATURE.match(label)) and len(rest) <= 1
