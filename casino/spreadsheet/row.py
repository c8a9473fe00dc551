"""One row of a file, read cell by cell."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import TypeVar

from casino.spreadsheet import amounts, dates
from paigow.errors import BadInput, quote

T = TypeVar("T")

YES = frozenset({"yes", "y", "true", "t", "1", "1.0", "x", "✓", "✔"})
NO = frozenset({"no", "n", "false", "f", "0", "0.0"})
DASHES = frozenset({"-", "--", "–", "—"})
# Spreadsheets add it to a date by themselves.
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")


@dataclass
class Style:
    """How a whole file writes its amounts and dates."""

    order: dates.Order | None
    utc: bool
    decimal_marks: set[str] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class FileRow:
    """Each reader gives None for an empty cell, and names the row and column in a refusal."""

    style: Style
    number: int  # as a spreadsheet counts it
    cells: dict[str, str]  # those that are not empty, by column

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return parse(self.cells[name]) if name in self.cells else None
        except BadInput as error:
            raise error.at(f"row {self.number}, {name}") from None

    def fault(self, code: str, name: str, problem: str) -> BadInput:
        return BadInput(code, f"row {self.number}, {name}: {problem}")

    def text(self, name: str) -> str | None:
        return self.cells.get(name)

    def cents(self, name: str) -> int | None:
        return self.read(name, lambda cell: amounts.cents(cell, self.style.decimal_marks))

    def day(self, name: str) -> date | None:
        return self.read(name, lambda cell: dates.day(cell, self.style.order))

    def moment(self, name: str, clock: str) -> datetime | None:
        """The time of day follows the date, or has the column `clock` to itself."""
        if clock in self.cells and name not in self.cells:
            raise self.fault(
                "cell-empty", name, f"is empty, though {clock} is not: give the date too"
            )

        def parse(cell: str) -> datetime:
            if clock in self.cells:
                cell = f"{_MIDNIGHT.sub('', cell)} {self.cells[clock]}"
            moment = dates.moment(cell, self.style.order)
            return moment.replace(tzinfo=UTC) if self.style.utc and not moment.tzinfo else moment

        return self.read(name, parse)

    def whole(self, name: str) -> int | None:
        return self.read(name, whole_number)

    def flag(self, name: str) -> bool | None:
        return self.read(name, _flag)


def whole_number(cell: str) -> int:
    if match := re.fullmatch(r"\+?([0-9]{1,6})([.,]00?)?", cell):
        return int(match[1])
    raise BadInput("not-a-whole-number", f"{quote(cell)} is not a whole number")


def _flag(cell: str) -> bool:
    if cell.casefold() not in YES | NO:
        raise BadInput("not-yes-or-no", f"{quote(cell)} is not yes or no")
    return cell.casefold() in YES
