"""Keeps a file's checked rounds in a temporary file, so that none is read or settled twice.

It is an SQLite database of its own, whichever database the house has, because it must find a round
by its id with no index in memory.
"""

import io
import json
import pickle
import sqlite3
from collections.abc import Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import Final, NamedTuple

from paigow.documents import Json
from paigow.result import Finding
from paigow.rules import RuleSet
from tables.models import stored_rules
from tables.rounds import booking, round_ids

# Within so many rounds, each table's are booked together. A transaction then holds few tables.
_WINDOW: Final = 5_000


class Stored(NamedTuple):
    """A file's record, as an import keeps it."""

    place: str  # such as "line 7"
    round_id: str
    table: str
    day: date
    text: str

    @property
    def data(self) -> Json:
        data: Json = json.loads(self.text, parse_float=Decimal)
        return data


class Checked(NamedTuple):
    stored: Stored
    # None unless it is a new round with no corrections, which can be booked along with others.
    settled: booking.Settled | None = None
    findings: Sequence[Finding] = ()


def as_text(data: Json) -> str:
    return json.dumps(data, default=lambda v: v.isoformat() if isinstance(v, datetime) else str(v))


class Spool:
    def __init__(self) -> None:
        self.count = 0
        self._file = sqlite3.connect("")  # deleted when it is closed, or when its process dies
        self._file.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
            "CREATE TABLE rounds (key, window, grouped, place, id, at_table, day, text, settled);"
            "CREATE INDEX by_key ON rounds (key); CREATE INDEX in_turn ON rounds (window, grouped)"
        )

    def close(self) -> None:
        self._file.close()

    def add(self, checked: Checked, rules: RuleSet) -> None:
        place, round_id, table, day, text = checked.stored
        # Tables share their meters, so those rounds keep the order that the file gave them.
        turn = (self.count // _WINDOW, "" if rules.meters else table)
        row = (round_ids.key(round_id), *turn, place, round_id, table, day.toordinal(), text)
        self._file.execute(
            "INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, _pickled(checked[1:]))
        )
        self.count += 1

    def alike(self, round_id: str) -> list[Stored]:
        """The rounds so far that have this id, in any spelling."""
        return [stored for stored, _ in self._read("WHERE key = ?", round_ids.key(round_id))]

    def stored(self) -> Iterator[Stored]:
        """In the order of booking."""
        return (stored for stored, _ in self._read("ORDER BY window, grouped, rowid"))

    def checked(self) -> Iterator[Checked]:
        """In the same order. Their rules must be in the books by now."""
        for stored, settled in self._read("ORDER BY window, grouped, rowid"):
            yield Checked(stored, *pickle.loads(settled))

    def _read(self, clause: str, *values: str) -> Iterator[tuple[Stored, bytes]]:
        query = f"SELECT place, id, at_table, day, text, settled FROM rounds {clause}"
        for place, round_id, table, day, text, settled in self._file.execute(query, values):
            yield Stored(place, round_id, table, date.fromordinal(day), text), settled


def _pickled(value: object) -> bytes:
    """A rule set is large, so only its digest is kept."""
    pickler = pickle.Pickler(file := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {RuleSet: lambda rules: (stored_rules, (rules.digest,))}
    pickler.dump(value)
    return file.getvalue()
