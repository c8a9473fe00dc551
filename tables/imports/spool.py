"""Keeps a file's checked rounds, with their drafts, in a temporary file, so nothing is done twice.

It is an SQLite database of its own, whichever database the house has, because it must find a round
by its id with no index in memory.
"""

import json
import sqlite3
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Final, NamedTuple

from paigow.documents import Json
from paigow.rules import RuleSet
from tables.rounds import round_ids

# Within so many rounds, each table's are booked together. A transaction then holds few tables.
_WINDOW: Final = 5_000
_SELECT: Final = "SELECT place, id, at_table, day, text"
_IN_TURN: Final = "ORDER BY window, grouped, rounds.rowid"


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


def as_text(data: Json) -> str:
    return json.dumps(data, default=lambda v: v.isoformat() if isinstance(v, datetime) else str(v))


class Spool:
    def __init__(self) -> None:
        self.count = 0
        self._file = sqlite3.connect("")  # deleted when it is closed, or when its process dies
        self._file.executescript(
            "PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF;"
            "CREATE TABLE rounds (key, window, grouped, place, id, at_table, day, text);"
            "CREATE TABLE drafts (draft);"
            "CREATE INDEX by_key ON rounds (key); CREATE INDEX in_turn ON rounds (window, grouped)"
        )

    def close(self) -> None:
        self._file.close()

    def add(self, stored: Stored, rules: RuleSet) -> None:
        place, round_id, table, day, text = stored
        # Tables share their meters, so those rounds keep the order that the file gave them.
        turn = (self.count // _WINDOW, "" if rules.meters else table)
        row = (round_ids.key(round_id), *turn, place, round_id, table, day.toordinal(), text)
        self._file.execute("INSERT INTO rounds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self.count += 1

    def add_draft(self, draft: bytes | None) -> None:
        """For the first round that has had none yet."""
        self._file.execute("INSERT INTO drafts VALUES (?)", (draft,))

    def alike(self, round_id: str) -> list[Stored]:
        """The rounds so far that have this id, in any spelling."""
        found = self._file.execute(
            f"{_SELECT} FROM rounds WHERE key = ?", [round_ids.key(round_id)]
        )
        return [_stored(*row) for row in found]

    def stored(self) -> Iterator[Stored]:
        """In the order of booking."""
        return (_stored(*row) for row in self._file.execute(f"{_SELECT} FROM rounds {_IN_TURN}"))

    def drafted(self) -> Iterator[tuple[Stored, bytes | None]]:
        """In the same order."""
        both = "rounds LEFT JOIN drafts ON drafts.rowid = rounds.rowid"
        for *row, draft in self._file.execute(f"{_SELECT}, draft FROM {both} {_IN_TURN}"):
            yield _stored(*row), draft


def _stored(place: str, round_id: str, table: str, day: int, text: str) -> Stored:
    return Stored(place, round_id, table, date.fromordinal(day), text)
