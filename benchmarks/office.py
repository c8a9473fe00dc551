"""Thirty tables at play, first alone and then while the office does its heaviest work."""

import asyncio
import json
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path
from random import Random
from urllib.parse import urlencode

import uvloop

from benchmarks import houses, load
from benchmarks.figures import Figure, ms, p99
from benchmarks.scale import scaled
from benchmarks.tablets import GAME, ROUND_SECONDS, close, open_floor, play
from tests import dealing
from tests.forms import hidden_fields
from tests.server import ALL_DAYS, Caller, Chung
from tests.services import Postgres

TABLES = scaled(30, 3)
YEAR_ROUNDS, IMPORTED = scaled(3_000, 60), scaled(3_000, 30)
# At a real pace, 30 tables would take too few steps in a minute to have a p99.
PACE = 10
WARM_UP_SECONDS, QUIET_SECONDS, MOST_SECONDS = scaled(4, 2), scaled(15, 2), 400


def measure(postgres: Postgres) -> Iterator[Figure]:
    with load.server_on(postgres) as server:
        yield uvloop.run(_beside_the_office(server))


async def _beside_the_office(server: Chung) -> Figure:
    tablets = await open_floor(server, TABLES, rounds=MOST_SECONDS * PACE // ROUND_SECONDS)
    work = _office_work(server)
    await play(tablets, asyncio.sleep(WARM_UP_SECONDS), PACE)
    quiet = await play(tablets, asyncio.sleep(QUIET_SECONDS), PACE)
    busy, parts = [], []
    for name, do in work.items():
        start = time.perf_counter()
        times = await play(tablets, asyncio.to_thread(do), PACE)
        busy += times
        parts.append(
            f"{name} {time.perf_counter() - start:.1f} s, longest step {ms(max(times, default=0))}"
        )
    errors = close(tablets)
    measured = (
        f"p99 {ms(p99(busy))} of {len(busy):,} steps, against {ms(p99(quiet))} of {len(quiet):,}; "
        f"{errors} errors; {'; '.join(parts)}"
    )
    title = f"A step's p99 at {TABLES} tables during the office's work, against without it"
    return Figure(title, measured, p99(busy) / p99(quiet), 3, sound=not errors)


def _office_work(server: Chung) -> dict[str, Callable[[], object]]:
    """Gives the house a closed year, and returns each piece of work by its name."""
    day = datetime.now(UTC).date() - timedelta(days=10)  # too old for a daily pack
    noon = datetime(day.year, day.month, day.day, 12, tzinfo=UTC)
    year = _file(server, "year", YEAR_ROUNDS, noon - timedelta(days=366), timedelta(days=364))
    slips = _file(server, "slips", IMPORTED, noon, timedelta(hours=12))
    server.run("import_rounds", year)
    session = server.call("benchmarks.inside.close_up_to", str(day - timedelta(days=1)))
    houses.vacuum(server)
    report = ("report", "rake", *ALL_DAYS, "--by", "day", "--format", "xlsx", "--output")
    return {
        "import": lambda: server.run("import_rounds", slips),
        "close": lambda: _close(server, session, day),
        "export": lambda: (
            server.run("export_rounds", *ALL_DAYS),
            server.run(*report, server.folder / "rake.xlsx"),
        ),
        "backup": lambda: server.run("backup", server.folder / "house.backup"),
        "verify": lambda: server.run("verify"),
    }


def _file(server: Chung, name: str, count: int, start: datetime, span: timedelta) -> Path:
    """Rounds at the very tables that are in play."""
    dealt = list(islice(dealing.rounds(Random(name), GAME, name), min(count, 300)))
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
        csrf = uuid.uuid4().hex
        caller.headers |= {"Cookie": f"sessionid={session}; csrftoken={csrf}", "X-CSRFToken": csrf}
        form = hidden_fields(caller.ask("GET", path)[1]) | {"reason": "No chips were counted"}
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        status, _ = caller.ask("POST", path, urlencode(form).encode(), **kind)
    if status != 302:
        raise RuntimeError(f"the close was answered with {status}")
