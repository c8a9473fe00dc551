"""Money is whole cents everywhere; dollars exist only as text.

>>> parse("23.75"), plain(-5), dollars(125000)
(2375, '-0.05', '$1,250.00')
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Final

from paigow.errors import BadInput, quote

MAX_CENTS: Final = 1_000_000_000_00

_AMOUNT = re.compile(r"([+-]?)\$?([0-9]{0,20})(?:\.([0-9]{0,20}))?")
# What binary arithmetic leaves past the cents, in the sixteenth digit: 2133.8000000000002.
_RESIDUE = re.compile("0{5}|9{5}")


def parse(value: object) -> int:
    """Cents from an amount in dollars, given as text or a number."""
    if isinstance(value, str) and len(value) <= 8:
        return _parse_usual(value)
    return _parse(value)


def _parse(value: object) -> int:
    if isinstance(value, float):
        value = Decimal(repr(value))
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) < 20:
        value = format(value, "f")
    match = _AMOUNT.fullmatch(str(value).strip())
    if match is None or not (match[2] or match[3]):
        raise BadInput(
            "not-an-amount", f"{quote(value)} is not an amount: write dollars, as in 25 or 23.75"
        )
    fraction = (match[3] or "").ljust(2, "0")
    cents = int(match[2] + fraction[:2])
    if len(match[2] + fraction) > 15 and _RESIDUE.match(fraction, 2):
        cents += fraction[2] == "9"
    elif fraction[2:].strip("0"):
        raise BadInput("fraction-of-a-cent", f"{quote(value)} has a fraction of a cent")
    if cents > MAX_CENTS:
        raise BadInput(
            "amount-too-large", f"{quote(value)} is over the limit of {dollars(MAX_CENTS)}"
        )
    return -cents if match[1] == "-" else cents


# The same few amounts come round after round.
_parse_usual = lru_cache(maxsize=1024)(_parse)


def ungroup(text: str) -> str:
    """Drops thousands commas from a typed amount, where they can be nothing else."""
    grouped = re.fullmatch(r"[+-]?\$?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?", text)
    return text.replace(",", "") if grouped else text


@lru_cache(maxsize=1024, typed=True)
def plain(cents: int) -> str:
    """The form used in JSON and CSV."""
    whole, part = divmod(abs(cents), 100)
    return f"{'-' if cents < 0 else ''}{whole}.{part:02d}"


def dollars(cents: int) -> str:
    """The form used in sentences and on pages."""
    whole, part = divmod(abs(cents), 100)
    return f"{'−' if cents < 0 else ''}${whole:,}.{part:02d}"


def chips(cents: int) -> str:
    """As a dealer says it: $25, but $12.50."""
    return dollars(cents).removesuffix(".00")


def span(least_cents: int, most_cents: int) -> str:
    """A bet's limits: $5 to $100, or just $1."""
    return " to ".join(map(chips, sorted({least_cents, most_cents})))
