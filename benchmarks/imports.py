"""An import beside the first release's, and how long one keeps a dealer waiting on SQLite."""

import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks.figures import Figure, ms
from benchmarks.houses import FIRST_RELEASE, ROUNDS, imported, rounds_file
from tests.server import Caller, Chung
from tests.services import Postgres

SECONDS_BETWEEN_STEPS = 0.1


def measure(postgres: Postgres) -> Iterator[Figure]:
    for name, server in (("PostgreSQL", postgres), ("SQLite", None)):
        was, now = (imported(server, released=old).import_seconds for old in (True, False))
        work = f"Import {ROUNDS:,} rounds against {FIRST_RELEASE}, {name}"
        yield Figure(work, f"{now:.2f} s against {was:.2f} s", was / now, 4, at_least=True)
    yield _longest_wait()


def _longest_wait() -> Figure:
    """The dealer is at one of the file's own tables."""
    with Chung() as server, ThreadPoolExecutor(1) as thread:
        token = server.open_tables(1, "fortune")["T1"]
        with closing(Caller(server.port, token)) as caller:
            version = caller.ask("GET", "/api/v1/tables/T1/")[1]["version"]
            waits: list[float] = []
            errors, start = 0, time.perf_counter()
            importing = thread.submit(server.run, "import_rounds", "--create", rounds_file())
            while not importing.done():
                # A round takes only so many steps, so one that is nearly full is given up.
                kind, move = _move(len(waits))
                body, sent = (
                    move | {"id": uuid.uuid4().hex, "version": version},
                    time.perf_counter(),
                )
                status, answer = caller.ask("POST", f"/api/v1/tables/T1/{kind}/", body)
                waits.append(time.perf_counter() - sent)
                errors += status >= 400
                version = answer.get("version", version)
                time.sleep(SECONDS_BETWEEN_STEPS)
            seconds = time.perf_counter() - start
            importing.result()
    work = f"A step's longest wait during an import of {ROUNDS:,} rounds, SQLite"
    measured = f"{len(waits):,} steps, {errors} errors; {ms(max(waits))} of {seconds:.1f} s"
    return Figure(work, measured, max(waits) / seconds, 0.05, sound=not errors)


def _move(number: int) -> tuple[str, dict[str, object]]:
    if number == 0:
        return "seat", {"seat": 1, "wager": 25}
    if number % 100 == 0:
        return "slip", {}
    return "wager", {"seat": 1, "wager": 25 + number % 2 * 5}
