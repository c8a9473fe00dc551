"""Amounts as spreadsheets write them.

>>> [cents(text, set()) for text in ("$1,250.00", "1.250,5", "(13.00)", "1 250", "25-")]
[125000, 125050, -1300, 125000, -2500]
"""

import re
from collections.abc import Set
from decimal import Decimal
from typing import NamedTuple

from paigow import money
from paigow.errors import BadInput, quote

_CURRENCY = re.compile(r"US\$|\$|USD", re.IGNORECASE)
_SIGNED = re.compile(r"\((?P<bracketed>.+)\)|[-−–](?P<led>.+)|(?P<trailed>.+)-|\+?(?P<plain>.+)")
_NUMBER = re.compile(
    r"(?P<whole>[0-9]*|[1-9][0-9]{0,2}(?P<group>[,. '’])[0-9]{3}(?:(?P=group)[0-9]{3})*)"
    r"(?:(?P<mark>[,.])(?P<fraction>[0-9]*))?"
)
# A lone mark before three digits may part the thousands or the cents.
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[,.][0-9]{3}")
_SCIENTIFIC = re.compile(r"[0-9](?:[,.]([0-9]{1,20}))?[eE]([+-]?[0-9]{1,2})")
_NO_CENTS = re.compile(r"(?<=[0-9][,.])[-–—]+$")  # as in 1.250,-


class _Written(NamedTuple):
    sign: str
    number: str


def decimal_mark(text: str) -> str | None:
    """The decimal mark that this amount proves its file to use, if it proves one."""
    number = _unwrap(text).number
    match = None if _TWO_WAYS.fullmatch(number) else _NUMBER.fullmatch(number)
    return match["mark"] if match else None


def cents(text: str, marks: Set[str]) -> int:
    """`marks` are the decimal marks that the rest of the file has shown."""
    if re.fullmatch(r"\$ ?-", text):  # zero, in a spreadsheet's accounting format
        return 0
    sign, number = _unwrap(text)
    if scientific := _SCIENTIFIC.fullmatch(number):
        if len(scientific[1] or "") - int(scientific[2]) < 2:
            raise BadInput(
                "amount-rounded",
                f"{quote(text)} may have been rounded: format the column as a number",
            )
        return money.parse(Decimal(sign + number.replace(",", ".")))
    if _TWO_WAYS.fullmatch(number):
        mark, thousands = number[-4], number[:-4] + number[-3:]
        if mark in marks or not (marks or (mark == "," and "$" in text)):
            raise BadInput(
                "amount-ambiguous",
                f"{quote(text)} could be {thousands} or {number[:-4]} and a fraction: "
                f"write {sign}{thousands} with no separator, or give exactly two decimals",
            )
        number = thousands
    match = _NUMBER.fullmatch(number)
    if not match or not re.search("[0-9]", number) or (match["mark"] or "") == match["group"]:
        raise BadInput(
            "not-an-amount", f"{quote(text)} is not an amount: write dollars, as in 25 or 1,250.00"
        )
    return money.parse(f"{sign}{re.sub('[^0-9]', '', match['whole'])}.{match['fraction'] or '0'}")


def _unwrap(text: str) -> _Written:
    match = _SIGNED.fullmatch(_NO_CENTS.sub("00", _CURRENCY.sub("", text, count=1).strip()))
    if match is None or match.lastgroup is None:
        return _Written("", "")
    return _Written("" if match.lastgroup == "plain" else "-", match[match.lastgroup].strip())
