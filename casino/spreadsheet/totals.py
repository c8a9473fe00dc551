"""Tells a row of totals from the rows that it adds up, and checks that it does add them up."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from casino.spreadsheet.header import FileColumn, key
from casino.spreadsheet.row import DASHES, FileRow
from paigow.money import dollars

_WORD = r"(?:sub-? ?|grand ?)?totals?|sum|ttl|tot\.?|all (?:boxes|shifts|tables)"
_TOTAL = re.compile(rf"(?:(\S+(?: \S+)?) )??(?:{_WORD})\b(?:[ :(-]+(.{{1,30}}?))?[ :)]*", re.I)


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(cell))


def check(
    totals: Sequence[FileRow], rows: Sequence[FileRow], columns: Sequence[FileColumn]
) -> None:
    """Each total must be the sum of the rows that it names, or of a run of rows beside it."""
    if not totals:
        return
    labels = [column.name for column in columns if column.kind in ("label", "date")]
    numbers = [row.number for row in rows]
    cuts = [0, *(bisect(numbers, total.number) for total in totals), len(rows)]
    for name in (column.name for column in columns if column.kind == "amount"):
        if not any(name in total.cells for total in totals):
            continue
        amounts = [_cents(row, name) for row in rows]
        running = [0, *accumulate(amounts)]
        named = _NamedSums(rows, amounts, labels)
        earlier = {0}  # the running sum at each total so far
        for place, total in enumerate(totals, 1):
            here = running[cuts[place]]
            if name in total.cells and not total.cells[name].startswith("="):
                stated = _cents(total, name)
                below = running[cuts[place + 1]] - here
                own = list(named.of(total))
                fits = here - stated in earlier or stated in (running[-1], *own)
                if not (fits or (stated == below and not cuts[1])):
                    since = here - running[cuts[place - 1]]
                    raise total.fault(
                        "total-disagrees",
                        name,
                        f"the total is {dollars(stated)}, but its rows add up to "
                        f"{dollars(own[0] if own else since or running[-1])}: "
                        "put right whichever is wrong",
                    )
            earlier.add(here)


class _NamedSums:
    """Sums of the rows that share some labels. An empty label is the one above, as if merged."""

    def __init__(self, rows: Sequence[FileRow], amounts: list[int], labels: list[str]) -> None:
        self._labels, self._amounts = labels, amounts
        self._rows = list(accumulate(map(self._read, rows), lambda above, own: above | own))
        self._sums: dict[tuple[str, ...], Counter[tuple[str | None, ...]]] = {}

    def of(self, total: FileRow) -> Iterator[int]:
        """For "T1 total", the rows of T1; failing that, those of the total's other labels."""
        stated, within = {}, {}
        for name in self._labels:
            if match := _TOTAL.fullmatch(total.cells.get(name, "")):
                within[name] = key(match[1] or match[2] or "")
            elif name in total.cells:
                stated[name] = key(total.cells[name])
        for wanted in filter(None, (stated | within, stated)):
            if (values := tuple(wanted.values())) in (sums := self._by(tuple(wanted))):
                yield sums[values]

    def _by(self, names: tuple[str, ...]) -> Counter[tuple[str | None, ...]]:
        if names not in self._sums:
            self._sums[names] = Counter()
            for labels, cents in zip(self._rows, self._amounts, strict=True):
                self._sums[names][tuple(map(labels.get, names))] += cents
        return self._sums[names]

    def _read(self, row: FileRow) -> dict[str, str]:
        return {name: key(row.cells[name]) for name in self._labels if name in row.cells}


def _cents(row: FileRow, name: str) -> int:
    return 0 if row.text(name) in DASHES else row.cents(name) or 0
