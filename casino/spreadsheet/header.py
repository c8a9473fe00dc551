"""Finds a file's header under any title, and with it the separator and what each column holds."""

import csv
import difflib
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from paigow.errors import BadInput, quote

SEARCHED_ROWS = 50
_SEPARATORS = ",;\t|"
_NOTES = ("note", "comment", "remark", "initials", "signature", "countedby", "verifiedby")


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["text", "amount", "date"] = "text"
    required: bool = False
    also: tuple[str, ...] = ()  # other names that people give it


class Header(NamedTuple):
    row: int
    separator: str
    titles: list[str]  # as written
    names: list[str | None]  # the column under each title, if it is one of ours

    def passes_over(self, place: int) -> bool:
        """Whether this column is the writer's own: their notes, or a program's row numbers."""
        title = key(self.titles[place])
        return title.startswith(_NOTES) or (place == 0 and not title)


def key(title: str) -> str:
    """A name, less its case, spacing and punctuation."""
    return re.sub(r"[\W_]", "", title.casefold())


def find_header(top: Sequence[str], columns: Sequence[Column]) -> Header:
    """`top` holds the file's first lines."""
    known = {key(title): c.name for c in columns for title in (*c.also, c.name)}
    required = [column.name for column in columns if column.required]
    header = max(
        _candidates(top, known),
        key=lambda found: (sum(name in found.names for name in required), -found.row),
        default=None,
    )
    if header is None:
        raise BadInput(
            f"no header was found in the first {SEARCHED_ROWS} rows: "
            f"one row must name the columns, among them {', '.join(required)}"
        )
    for name in required:
        if name not in header.names:
            raise BadInput(f"row {header.row}: the header has no {quote(name)} column: add one")
    for name in filter(None, header.names):
        if header.names.count(name) > 1:
            raise BadInput(f"row {header.row}: two columns hold {quote(name)}: remove one")
    return header


def unknown_column(title: str, columns: Sequence[Column]) -> str:
    """What to tell someone whose file has values under this title."""
    if not title:
        return "is in a column with no name: name the column, or empty it"
    near = difflib.get_close_matches(title.lower(), [column.name for column in columns], 1)
    fix = f"if it is {quote(near[0])}, name it so" if near else "name it as the template does"
    return (
        f"is under {quote(title)}, which is no known column: {fix}, or call it 'notes' to skip it"
    )


def _candidates(top: Sequence[str], known: Mapping[str, str]) -> Iterator[Header]:
    declared = re.match(r'"?sep=([^\w\s"])', top[0], re.IGNORECASE) if top else None
    for separator in _SEPARATORS + (declared[1] if declared else ""):
        rows = csv.reader(top, delimiter=separator, skipinitialspace=True)
        with suppress(csv.Error):
            for number, cells in enumerate(islice(rows, SEARCHED_ROWS), 1):
                # A title may give its unit in brackets, as in "Wager ($)".
                names = [known.get(key(c)) or known.get(key(c.partition("(")[0])) for c in cells]
                if sum(map(bool, names)) > 1:
                    yield Header(number, separator, [cell.strip() for cell in cells], names)
