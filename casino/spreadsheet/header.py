"""Finds a file's header under any title, and with it what each column holds."""

import difflib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple, TypeAlias

from paigow.errors import BadInput, quote

SEARCHED_ROWS = 50
_NOTES = ("note", "comment", "remark", "initials", "signature", "countedby", "verifiedby")

# Each row under the header that is not blank: its number, and its cells.
Lines: TypeAlias = Iterator[tuple[int, list[str]]]


@dataclass(frozen=True)
class FileColumn:
    name: str
    # A `label` says what a row is about, so a total may be for one of its values. A `code` is any
    # other short value, perhaps a number; `text` is words.
    kind: Literal["text", "code", "label", "amount", "date", "time"] = "text"
    required: bool = False
    also: tuple[str, ...] = ()  # other names that people give it
    values: tuple[str, ...] = ()  # what it holds, if people tend to give each a column instead


class Header(NamedTuple):
    row: int
    separator: str  # empty in a workbook
    titles: list[str]  # as written
    names: list[str | None]  # the column under each title, if it is one of ours
    above: str  # the text of the rows above it

    def passes_over(self, place: int) -> bool:
        """Whether this column is the writer's own: their notes, or a program's row numbers."""
        title = key(self.titles[place])
        return title.startswith(_NOTES) or (place == 0 and not title)


class NoHeader(BadInput):
    """No row names all the columns that are needed."""

    is_near = False  # but one names some


def key(title: str) -> str:
    """A name, less its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", title.casefold())


def find_header(tops: Mapping[str, Iterable[list[str]]], columns: Sequence[FileColumn]) -> Header:
    """`tops` holds the file's first rows, as each possible separator would cut them."""
    known = {key(title): c.name for c in columns for title in (*c.also, c.name)}
    required = [column.name for column in columns if column.required]
    header = max(
        (
            found
            for separator, rows in tops.items()
            for found in _candidates(separator, rows, known)
        ),
        key=lambda found: (sum(name in found.names for name in required), -found.row),
        default=None,
    )
    if header is None:
        raise NoHeader(
            "no-header",
            f"no header was found in the first {SEARCHED_ROWS} rows: "
            f"one row must name the columns, among them {', '.join(required)}",
        )
    for column in columns:
        _check_not_sideways(header, column)
    for name in required:
        if name not in header.names:
            near = NoHeader(
                "column-missing",
                f"row {header.row}: the header has no {quote(name)} column: add one",
            )
            near.is_near = True
            raise near
    for name in filter(None, header.names):
        if header.names.count(name) > 1:
            both = [t for t, n in zip(header.titles, header.names, strict=True) if n == name]
            raise BadInput(
                "column-repeated",
                f"row {header.row}: two columns hold {quote(name)}, "
                f"{quote(both[0])} and {quote(both[1])}: remove one",
            )
    return header


def unknown_column(title: str, columns: Sequence[FileColumn]) -> str:
    """What to tell someone whose file has values under this title."""
    if not title:
        return "is in a column with no name: name the column, or empty it"
    near = difflib.get_close_matches(title.lower(), [column.name for column in columns], 1)
    fix = f"if it is {quote(near[0])}, name it so" if near else "name it as the template does"
    return (
        f"is under {quote(title)}, which is no known column: {fix}, or call it 'notes' to skip it"
    )


def _candidates(
    separator: str, rows: Iterable[list[str]], known: Mapping[str, str]
) -> Iterator[Header]:
    above = ""
    for number, cells in enumerate(islice(rows, SEARCHED_ROWS), 1):
        # A title may say more in brackets, as in "Wager ($)". `units` reads that part.
        names = [known.get(key(c)) or known.get(key(c.partition("(")[0])) for c in cells]
        if sum(map(bool, names)) > 1:
            yield Header(number, separator, [cell.strip() for cell in cells], names, above)
        above += " ".join(cells)[:1000] + "\n"


def _check_not_sideways(header: Header, column: FileColumn) -> None:
    spread = {
        value: title
        for title in header.titles
        for value in column.values
        if key(value) and key(value) in key(title)
    }
    if len(set(spread.values())) > 1:
        raise BadInput(
            "columns-sideways",
            f"row {header.row}: there is a column for each {column.name} "
            f"({', '.join(map(quote, spread.values()))}): give each {column.name} a row of its "
            f"own, with its name under {quote(column.name)}",
        )
