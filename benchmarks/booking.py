"""A full table with side bets through the API, beside a bare insert through the same server."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from random import Random
from statistics import median

from benchmarks.figures import Figure, ms
from tests import dealing
from tests.server import Caller, Chung
from tests.services import Postgres

GAME = "fortune"
WARM_UP, ROUNDS = 200, 600


def measure(postgres: Postgres) -> Iterator[Figure]:
    for name, url in (("PostgreSQL", postgres.new_database()), ("SQLite", "")):
        with Chung(DATABASE_URL=url, DJANGO_SETTINGS_MODULE="benchmarks.settings") as server:
            token = server.open_tables(1, GAME)["T1"]
            records = list(islice(dealing.rounds(Random(1), GAME, "R"), WARM_UP + ROUNDS))
            with closing(Caller(server.port, token)) as caller:
                # In turn, so that both meet the same state of the machine.
                pairs = [
                    (_post(caller, "rounds", record), _post(caller, "bare", {"id": record["id"]}))
                    for record in records
                ]
        booked, bare = map(median, zip(*pairs[WARM_UP:], strict=True))
        work = f"Book a full table with side bets, {name}"
        yield Figure(work, f"{ms(booked)}; bare insert {ms(bare)}", booked / bare, 3)


def _post(caller: Caller, route: str, body: object) -> float:
    sent, start = json.dumps(body).encode(), time.perf_counter()
    status, answer = caller.ask("POST", f"/api/v1/{route}/", sent)
    if status != 201:
        raise RuntimeError(f"{route}: {status} {answer}")
    return time.perf_counter() - start
