"""Thirty tables at play, first alone and then while the office does its heaviest work."""

import gc
import json
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random
from urllib.parse import urlencode

from benchmarks import houses, load
from benchmarks.figures import Figure, ms, p99
from benchmarks.scale import scaled
from tests import dealing
from tests.forms import hidden_fields
from tests.server import ALL_DAYS, Caller, Chung
from tests.services import Postgres

TABLES = 30
YEAR_ROUNDS, IMPORTED = scaled(3_000, 60), scaled(3_000, 30)
# At a real pace, 30 tables would take too few steps in a minute to have a p99.
PACE = 10
WARM_UP_SECONDS, QUIET_SECONDS, MOST_SECONDS = scaled(4, 2), scaled(15, 2), 150


def measure(postgres: Postgres) -> Iterator[Figure]:
    with load.server_on(postgres) as server:
        rounds = (MOST_SECONDS + 30) * PACE // load.ROUND_SECONDS
        tablets = load.open_floor(server, TABLES, rounds)
        day = datetime.now(UTC).date() - timedelta(days=10)  # too old for a daily pack
        noon = datetime(day.year, day.month, day.day, 12, tzinfo=UTC)
        year = _file(server, "year", YEAR_ROUNDS, noon - timedelta(days=366), timedelta(days=364))
        slips = _file(server, "slips", IMPORTED, noon, timedelta(hours=12))
        server.run("import_rounds", year)
        session = server.call("benchmarks.inside.close_up_to", str(day - timedelta(days=1)))
        houses.vacuum(server)
        report = ("report", "rake", *ALL_DAYS, "--by", "day", "--format", "xlsx", "--output")
        work: dict[str, Callable[[], object]] = {
            "import": lambda: server.run("import_rounds", slips),
            "close": lambda: _close(server, session, day),
            "export": lambda: (
                server.run("export_rounds", *ALL_DAYS),
                server.run(*report, server.folder / "rake.xlsx"),
            ),
            "backup": lambda: server.run("backup", server.folder / "house.backup"),
            "verify": lambda: server.run("verify"),
        }
        gc.freeze()  # or this process's own pauses would count against the server
        load.play(tablets, WARM_UP_SECONDS, PACE)
        quiet = load.play(tablets, QUIET_SECONDS, PACE)
        busy, took = _during(tablets, work)
        errors = sum(tablet.errors for tablet in tablets)
    measured = (
        f"p99 {ms(p99(busy))} of {len(busy):,} steps, against {ms(p99(quiet))} of {len(quiet):,}; "
        f"longest {ms(max(busy))}; {errors} errors; {took}"
    )
    title = f"A step's p99 at {TABLES} tables during the office's work, against without it"
    yield Figure(title, measured, p99(busy) / p99(quiet), 3, sound=not errors)


def _during(
    tablets: list[load.Tablet], work: dict[str, Callable[[], object]]
) -> tuple[list[float], str]:
    """The steps' times while each piece of work is done in turn, and how long each took."""
    stop, took = threading.Event(), []
    with ThreadPoolExecutor(1) as thread:
        playing = thread.submit(load.play, tablets, MOST_SECONDS, PACE, stop=stop)
        try:
            time.sleep(load.HEAD_START_SECONDS)
            for name, do in work.items():
                start = time.perf_counter()
                do()
                took.append(f"{name} {time.perf_counter() - start:.1f} s")
            if playing.done():
                raise RuntimeError("the office's work outlasted the play")
        finally:
            stop.set()
        return playing.result(), ", ".join(took)


def _file(server: Chung, name: str, count: int, start: datetime, span: timedelta) -> Path:
    """Rounds at the very tables that are in play."""
    dealt = list(islice(dealing.rounds(Random(name), load.GAME, name), min(count, 300)))
    path = server.folder / f"{name}.jsonl"
    with path.open("w") as lines:
        for number, record in enumerate(islice(cycle(dealt), count)):
            table, at = number % TABLES + 1, start + span * number / count
            where = {"table": f"T{table}", "dealer": f"dealer{table}", "at": at.isoformat()}
            print(json.dumps(record | where | {"id": f"{name}{number}"}), file=lines)
    return path


def _close(server: Chung, session: str, day: date) -> None:
    """As accounting does it, through the server."""
    path = f"/books/days/{day}/"
    with closing(Caller(server.port)) as caller:
        load.sign_in(caller, session)
        form = hidden_fields(caller.ask("GET", path)[1]) | {"reason": "No chips were counted"}
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        status, _ = caller.ask("POST", path, urlencode(form).encode(), **kind)
    if status != 302:
        raise RuntimeError(f"the close was answered with {status}")
