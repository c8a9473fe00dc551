"""A CSV file as rows of named cells. It is read afresh for each pass, so none of it is held."""

import csv
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from typing import IO, TypeVar

from casino.spreadsheet import amounts, dates, text
from casino.spreadsheet.header import SEARCHED_ROWS, Column, find_header, key, unknown_column
from paigow.errors import BadInput, quote

T = TypeVar("T")

MAX_ROWS = 200_000
MAX_CELL = 500
YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔"})
NO = frozenset({"no", "n", "false", "f", "0", "0.0"})
DASHES = frozenset({"-", "--", "–", "—"})
# How people and programs write an empty cell. Case matters: Na and Nan are names.
_NOTHING = frozenset({"", "N/A", "n/a", "NA", "NULL", "null", "None", "none", "NaN", "nan", "\\N"})
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
# A Chinese or Japanese keyboard types letters and digits full width.
_PLAIN = _INVISIBLE | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_SIGNATURE = re.compile(r"(counted|prepared|checked|verified|approved|signed) by\b", re.IGNORECASE)
_TOTAL = re.compile(r"(\S+ )?(sub-?|grand)?totals?( [a-z]+)?:?", re.IGNORECASE)
_SUM = re.compile(r"[-−+()$0-9., ']+")


class Sheet:
    def __init__(
        self,
        file: IO[bytes],
        columns: Sequence[Column],
        order: dates.Order | None = None,
        max_rows: int = MAX_ROWS,
    ) -> None:
        self._file = file
        self._columns = columns
        self._encoding = text.encoding_of(file)
        top = list(islice(text.lines(file, self._encoding), 2 * SEARCHED_ROWS))
        if not any(line.strip() for line in top):
            raise BadInput("the file is empty")
        self._header = find_header(top, columns)
        self._amounts = {column.name for column in columns if column.kind == "amount"}
        self.decimal_marks: set[str] = set()
        self.order = order
        self._survey(max_rows)

    def __iter__(self) -> Iterator["Row"]:
        header, first_width = self._header, None
        titles = [key(title) for title in header.titles]
        for number, cells in self._lines():
            filled = [cell for cell in cells if cell not in _NOTHING]
            if not filled or _is_aside(filled) or [key(cell) for cell in cells] == titles:
                continue
            first_width = first_width or len(cells)
            # Some programs end every row with a separator. One long row is a value cut in two.
            if any(cells[len(titles) :]) or len(titles) < len(cells) != first_width:
                raise BadInput(
                    f"row {number}: has {len(cells)} cells, and the header has {len(titles)}: "
                    f"put quotes round any value that holds {quote(header.separator)}"
                )
            yield Row(self, number, dict(self._named(number, cells)))

    def _survey(self, max_rows: int) -> None:
        """One amount or date that reads only one way says how to read the file's others."""
        dated = {column.name for column in self._columns if column.kind == "date"}
        orders: dict[dates.Order, str] = {}
        for count, row in enumerate(self, 1):
            if count > max_rows:
                raise BadInput(
                    f"the file is over the limit of {max_rows:,} rows: split it in parts"
                )
            for name, cell in row.cells.items():
                if name in self._amounts and (mark := amounts.decimal_mark(cell)):
                    self.decimal_marks.add(mark)
                elif name in dated and (shown := dates.order_shown(cell)):
                    orders.setdefault(shown, f"{quote(cell)} in row {row.number}")
        if self.order is None and len(orders) > 1:
            raise BadInput(
                f"{orders['mdy']} has the month first, but {orders['dmy']} has the day first: "
                "write every date the same way"
            )
        self.order = self.order or next(iter(orders), None)

    def _lines(self) -> Iterator[tuple[int, list[str]]]:
        """The cells of each row under the header."""
        header, separator = self._header, self._header.separator
        padding = re.compile(f'" +(?={re.escape(separator)}|$)')
        source = (padding.sub('"', line) for line in text.lines(self._file, self._encoding))
        number = header.row
        try:
            # A title may use quotes as it likes; the rows may not.
            for _ in islice(csv.reader(source, delimiter=separator, skipinitialspace=True), number):
                pass
            for cells in csv.reader(
                source, delimiter=separator, skipinitialspace=True, strict=True
            ):
                if not any(cells):
                    number += 1
                    continue
                # Two stray quotes make one cell of all the rows between them.
                if any("\n" in c and c.count(separator) >= len(header.titles) - 1 for c in cells):
                    raise csv.Error
                number += 1
                yield number, [_tidy(cell) if cell else "" for cell in cells]
        except csv.Error:
            raise BadInput(
                f'row {number + 1}: a quotation mark (") is not closed, or has text after it: '
                "remove it"
            ) from None

    def _named(self, number: int, cells: list[str]) -> Iterator[tuple[str, str]]:
        header = self._header
        for place, (name, cell) in enumerate(zip(header.names, cells, strict=False)):
            # Among amounts a dash may mean zero or nothing, so it is left for the column's reader.
            if cell in _NOTHING or (cell in DASHES and name not in self._amounts):
                continue
            if name and len(cell) > MAX_CELL:
                raise BadInput(f"row {number}, {name}: is over the limit of {MAX_CELL} characters")
            if name:
                yield name, cell
            elif not header.passes_over(place):
                advice = unknown_column(header.titles[place], self._columns)
                raise BadInput(f"row {number}: {quote(cell)} {advice}")


@dataclass(frozen=True)
class Row:
    """Each reader gives None for an empty cell, and names the row and column in a refusal."""

    sheet: Sheet
    number: int  # as a spreadsheet counts it
    cells: dict[str, str]  # those that are not empty, by column

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(self.cells[name]) if name in self.cells else None
        except BadInput as error:
            raise type(error)(f"row {self.number}, {name}: {error}") from None

    def fault(self, name: str, problem: str) -> BadInput:
        return BadInput(f"row {self.number}, {name}: {problem}")

    def text(self, name: str) -> str | None:
        return self.cells.get(name)

    def cents(self, name: str) -> int | None:
        return self.read(name, lambda cell: amounts.cents(cell, self.sheet.decimal_marks))

    def day(self, name: str) -> date | None:
        return self.read(name, lambda cell: dates.day(cell, self.sheet.order))

    def moment(self, name: str, clock: str) -> datetime | None:
        """The time of day follows the date, or has the column `clock` to itself."""
        if clock in self.cells and name not in self.cells:
            raise self.fault(name, f"is empty, though {clock} is not: give the date too")
        rest = f" {self.cells[clock]}" if clock in self.cells else ""
        return self.read(name, lambda cell: dates.moment(cell + rest, self.sheet.order))

    def whole(self, name: str) -> int | None:
        return self.read(name, whole_number)

    def flag(self, name: str) -> bool | None:
        return self.read(name, _flag)


def spelt_as(names: Iterable[str], also: Iterable[tuple[str, str]] = ()) -> Callable[[str], str]:
    """Mends the case and spacing of a typed name, where only one known name fits.

    `also` pairs a name with something else that it is called.
    """

    def loosely(name: str) -> str:
        return name.casefold().replace(" ", "").replace("’", "'")

    known = set(names)
    alike: dict[str, set[str]] = defaultdict(set)
    for name, called in (*((name, name) for name in known), *also):
        alike[loosely(called)].add(name)

    def mend(typed: str) -> str:
        fits = alike.get(loosely(typed), ())
        return next(iter(fits)) if len(fits) == 1 and typed not in known else typed

    return mend


def table_among(codes: Collection[str]) -> Callable[[str], str]:
    return spelt_as(codes, ((code, f"table {code}") for code in codes))


def whole_number(cell: str) -> int:
    if match := re.fullmatch(r"\+?([0-9]{1,6})([.,]00?)?", cell):
        return int(match[1])
    raise BadInput(f"{quote(cell)} is not a whole number")


def _flag(cell: str) -> bool:
    if cell.casefold() not in YES | NO:
        raise BadInput(f"{quote(cell)} is not yes or no")
    return cell.casefold() in YES


def _tidy(cell: str) -> str:
    cell = " ".join(unicodedata.normalize("NFC", cell).translate(_PLAIN).split())
    # Both ways of telling a spreadsheet to keep a cell as text.
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell.removeprefix("'")


def _is_aside(filled: list[str]) -> bool:
    """Whether a row is a comment, an example, a signature or a line of totals."""
    label, *rest = filled
    # Not any row that starts with #, or a slip numbered "# 42" would be lost without a word.
    if label.startswith("# Example" if rest else "#"):
        return True
    if _SIGNATURE.match(label) and len(rest) <= 1:
        return True
    if rest and key(rest[0]) in ("total", "subtotal") and dates.is_date(label):
        label, *rest = rest
    return bool(_TOTAL.fullmatch(label)) and all(map(_SUM.fullmatch, rest))
