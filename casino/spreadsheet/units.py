"""What a file says of its own values, in its title or in a column's brackets: "Date (UTC)".

Anything that could change a value's meaning is either followed or refused.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from casino.spreadsheet.dates import Order
from casino.spreadsheet.header import FileColumn, Header
from paigow.errors import BadInput, quote

_HARMLESS = {"in", "optional", "required"}
_DOLLARS = _HARMLESS | {"$", "us", "usd", "dollars", "cash", "net", "total", "amount", "counted"}
_LOCAL = _HARMLESS | {"local", "property", "gaming", "day", "date", "time", "iso", "am", "pm"}
_DATE_FORMAT = re.compile(r"[ymdhs]+|(12|24)(h|hrs?|hours?)?|hours?|8601")
_TITLE_SCALES = re.compile(r"\bin (cents|thousands)\b|\$ ?'?000s?\b", re.IGNORECASE)
_TITLE_ZONES = re.compile(r"\b(times|dates)( are)?( in)?:? \(?(utc|gmt)\b(?! ?[+-])", re.IGNORECASE)


class Units(NamedTuple):
    order: Order | None = None
    utc: bool = False


def read_units(header: Header, columns: Sequence[FileColumn]) -> Units:
    if scaled := _TITLE_SCALES.search(header.above):
        raise BadInput(
            "unknown-unit", f"the title says {quote(scaled[0])}: give the amounts in dollars"
        )
    units = Units(utc=bool(_TITLE_ZONES.search(header.above)))
    kinds = {column.name: column.kind for column in columns}
    for title, name in zip(header.titles, header.names, strict=True):
        said = title.partition("(")[2].casefold()
        words = set(re.findall(r"\w+|[^\w\s()/.,:-]", said))
        kind = kinds.get(name or "")
        if kind == "amount" and words - _DOLLARS:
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
    return units


def _unknown(header: Header, title: str, wanted: str) -> BadInput:
    return BadInput(
        "unknown-unit",
        f"row {header.row}: the column {quote(title)} may not hold {wanted}: "
        "make sure that it does, and take the brackets out of its name",
    )
