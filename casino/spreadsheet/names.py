"""Finds the known name that a typed one stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable


def spelt_as(names: Iterable[str], also: Iterable[tuple[str, str]] = ()) -> Callable[[str], str]:
    """Mends the case, spacing and zeros of a typed name, where only one known name fits.

    `also` pairs a name with something else that it is called.
    """

    def loosely(name: str) -> str:
        # A spreadsheet drops the zero of table 07.
        return re.sub(r"(?<![0-9])0+(?=[0-9])| ", "", name.casefold().replace("’", "'"))

    known = set(names)
    alike: dict[str, set[str]] = defaultdict(set)
    for name, called in (*((name, name) for name in known), *also):
        alike[loosely(called)].add(name)

    def mend(typed: str) -> str:
        fits = alike.get(loosely(typed), ())
        return next(iter(fits)) if len(fits) == 1 and typed not in known else typed

    return mend


def table_among(codes: Iterable[str]) -> Callable[[str], str]:
    codes = list(codes)
    return spelt_as(codes, ((code, f"table {code}") for code in codes))
