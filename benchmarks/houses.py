"""Houses with the same imported rounds, on this code and on the first release.

Importing is slow, so each house is made once in a run, and every part that wants it shares it.
"""

import atexit
import json
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import psycopg

from benchmarks.scale import scaled
from paigow import catalog
from paigow.random_rounds import random_round
from tests.server import Chung
from tests.services import Postgres

FIRST_RELEASE = "15b69f6"
ROOT = Path(__file__).resolve().parent.parent
ROUNDS = scaled(10_000)
TABLES, DAYS = 8, 14
GAMES = ("standard", "fortune")

_scratch = tempfile.TemporaryDirectory(prefix="chung-bench-")
atexit.register(_scratch.cleanup)


class Imported(NamedTuple):
    house: Chung
    code: Path  # the checkout whose commands made it
    import_seconds: float

    def timed(self, *command: object) -> float:
        """Runs one of its checkout's commands, and gives the seconds that it took."""
        return _timed(self.house, self.code, *command)


@cache
def imported(postgres: Postgres | None, released: bool) -> Imported:
    """A house of `ROUNDS` rounds: on SQLite if `postgres` is None, and on either code."""
    house = Chung(DATABASE_URL=postgres.new_database() if postgres else "")
    atexit.register(house.__exit__, None, None, None)
    code, file = first_release() if released else ROOT, rounds_file()
    # Making the database is not part of an import.
    _timed(house, code, "token", "books", "--role", "accounting")
    return Imported(house, code, _timed(house, code, "import_rounds", "--create", file))


@cache
def first_release() -> Path:
    folder = Path(_scratch.name, FIRST_RELEASE)
    folder.mkdir()
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
    return folder


@cache
def rounds_file() -> Path:
    file = Path(_scratch.name, "rounds.jsonl")
    deal_into(file, ROUNDS)
    return file


def deal_into(file: Path, rounds: int) -> None:
    """Any number of rounds covers the same days, tables and dealers, and ends now."""
    rng, now = Random(rounds), datetime.now(UTC)
    with file.open("w") as lines:
        for number in range(rounds):
            table, ago = number % TABLES, timedelta(days=DAYS) * (1 - number / rounds)
            where = {
                "table": f"T{table}",
                "dealer": f"dealer{table}",
                "at": (now - ago).isoformat(),
            }
            rules = catalog.game(GAMES[table % len(GAMES)])
            record = random_round(rng, rules, error_rate=0.01, id=f"R{number}", **where)
            print(json.dumps(record), file=lines)


def _timed(house: Chung, code: Path, *command: object) -> float:
    words = [sys.executable, "manage.py", *map(str, command)]
    env, start = house.env | {"PYTHONPATH": str(code)}, time.perf_counter()
    subprocess.run(words, cwd=code, env=env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def vacuum(house: Chung) -> None:
    """What PostgreSQL does by itself a minute after a large load, so that it is not timed."""
    with psycopg.connect(house.env["DATABASE_URL"], autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")
