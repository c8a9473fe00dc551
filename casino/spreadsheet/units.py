"""What a file says of its own values, in its title or in a column's brackets: "Date (UTC)".

Anything that could change a value's meaning is either followed or refused.
"""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from django.conf import settings

from casino.spreadsheet.dates import Order
from casino.spreadsheet.header import FileColumn, Header
from paigow.errors import BadInput, quote

_HARMLESS = {"in", "optional", "required"}
_DOLLARS = _HARMLESS | {"$", "us", "usd", "dollars", "cash", "net", "total", "amount", "counted"}
_LOCAL = _HARMLESS | {"local", "property", "gaming", "day", "date", "time", "iso", "am", "pm"}
_DATE_FORMAT = re.compile(r"[ymdhs]+|(12|24)(h|hrs?|hours?)?|hours?|8601")
_OTHER_UNITS = {"cents", "¢", "thousands", "000", "000s", "eur", "€", "£", "cad", "utc", "gmt"}
_TITLE_SCALES = re.compile(r"\b(in )?(cents|thousands)\b|¢|[$(] ?'?000'?s?\b", re.IGNORECASE)
# The clock that a title says its rows go by. A bare "UTC" may be about the time of printing.
_TITLE_ZONES = re.compile(
    r"\b(?:time ?zone(?: is)?|times(?: are(?: in)?| in|(?=:))|(?:times|dates)(?: are)?(?: in)?"
    r"(?=:? \(?(?:utc|gmt)))"
    r":? +\(?(?P<zone>[a-z][\w/]*(?: ?[+-] ?[0-9:]+)?)|\b(?:utc|gmt)\b",
    re.IGNORECASE,
)


class Units(NamedTuple):
    order: Order | None = None
    utc: bool = False


def read_units(header: Header, columns: Sequence[FileColumn]) -> Units:
    if scaled := _TITLE_SCALES.search(header.above):
        raise BadInput(
            "unknown-unit", f"the title says {quote(scaled[0])}: give the amounts in dollars"
        )
    units = Units()
    kinds = {column.name: column.kind for column in columns}
    for title, name in zip(header.titles, header.names, strict=True):
        said = title.partition("(")[2].casefold()
        words = _words(said)
        kind = kinds.get(name or "")
        if kind == "amount" and (words - _DOLLARS or _has_other_currency(title)):
            raise _unknown(header, title, "amounts in dollars")
        if kind not in ("date", "time"):
            continue
        if order := re.match(r"\s*(d+\W*m|m+\W*d)", said):
            units = units._replace(order="dmy" if order[1][0] == "d" else "mdy")
        rest = {word for word in words - _LOCAL if not _DATE_FORMAT.fullmatch(word)}
        if rest and rest <= {"utc", "gmt", "z"} and "time" in kinds.values():
            units = units._replace(utc=True)
        elif rest:
            raise _unknown(header, title, "dates and times by the property's clock")
    if "time" in kinds.values() and not units.utc:
        return units._replace(utc=_title_says_utc(header.above))
    return units


def refuse_a_row_of_units(number: int, cells: Sequence[str], kinds: Sequence[str | None]) -> None:
    """Refuses a row that has units, and no values, under its amounts, dates and times."""
    measured = ("amount", "date", "time")
    said = [cell for cell, kind in zip(cells, kinds, strict=False) if kind in measured]
    words = _words(" ".join(said).casefold())
    unknown = words - _DOLLARS - _LOCAL - _OTHER_UNITS
    if not all(map(str.isdigit, words)) and all(map(_DATE_FORMAT.fullmatch, unknown)):
        raise BadInput(
            "row-of-units",
            f"row {number}: gives units, such as {quote(next(filter(_words, said)))}, and not "
            "values: make sure that amounts are in dollars and times are by the property's "
            "clock, and remove the row",
        )


def _words(said: str) -> set[str]:
    return set(re.findall(r"\w+|[^\w\s()\[\]/.,:-]", said))


def _has_other_currency(title: str) -> bool:
    return any(unicodedata.category(char) == "Sc" and char != "$" for char in title)


def _title_says_utc(title: str) -> bool:
    """False for the property's own clock. Any other is refused."""
    if not (said := _TITLE_ZONES.search(title)):
        return False
    zone = (said["zone"] or "").casefold()
    if zone in ("utc", "gmt"):
        return True
    if zone in _LOCAL or zone == settings.TIME_ZONE.casefold():
        return False
    raise BadInput(
        "unknown-unit",
        f"the title says {quote(said[0])}: give the times by the property's clock and take that "
        "out, or head their column 'at (UTC)'",
    )


def _unknown(header: Header, title: str, wanted: str) -> BadInput:
    return BadInput(
        "unknown-unit",
        f"row {header.row}: the column {quote(title)} may not hold {wanted}: "
        "make sure that it does, and leave the unit or zone out of its name",
    )
