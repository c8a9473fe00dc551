"""What ten times the rounds costs: the bulk commands, a shared re-audit, and the pages."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from statistics import mean, median

import psycopg

from benchmarks.figures import Figure, ms
from benchmarks.houses import DAYS, deal_into, vacuum
from benchmarks.scale import scaled
from tests.server import ALL_DAYS, Caller, Celery, Chung
from tests.services import Postgres, Redis

FEW, MANY = scaled(1_000), scaled(10_000)
VIEWS = 15
BULK_WORK = {
    "Settle": ["timed_command", "settle", "{file}"],
    "Import": ["timed_command", "import_rounds", "--create", "{file}"],
    "Export": ["timed_command", "export_rounds", *ALL_DAYS],
    "Verify": ["timed_command", "verify"],
    "Re-audit": ["timed_reaudit"],
}


def measure(postgres: Postgres) -> Iterator[Figure]:
    with ExitStack() as cleanup:
        # A small house is timed on each side of the large, in case the machine's speed drifts.
        houses = [Chung(DATABASE_URL=postgres.new_database()) for _ in range(3)]
        for house, rounds in zip(houses, (FEW, MANY, FEW), strict=True):
            cleanup.push(house)
            deal_into(house.folder / "rounds.jsonl", rounds)
        for work in BULK_WORK:
            before, (seconds, mib), after = (_time(work, house) for house in houses)
            was_seconds, was_mib = map(mean, zip(before, after, strict=True))
            sizes = f"{work}, {MANY:,} rounds against {FEW:,}"
            times = f"{seconds:.2f} s against {was_seconds:.2f} s"
            yield Figure(f"{sizes}: time", times, seconds / was_seconds, 11)
            peaks = f"{mib:.0f} MiB against {was_mib:.0f} MiB"
            yield Figure(f"{sizes}: memory", peaks, mib / was_mib, 1.5)
        yield _shared_reaudit(houses[1])
        yield from _pages(postgres, houses[1])


def _time(work: str, house: Chung) -> tuple[float, float]:
    """Seconds and peak memory, in a process of its own."""
    function, *arguments = BULK_WORK[work]
    arguments = [word.format(file=house.folder / "rounds.jsonl") for word in arguments]
    seconds, mib = house.call(f"benchmarks.inside.{function}", *arguments)
    if work == "Import":
        vacuum(house)
    return seconds, mib


def _shared_reaudit(house: Chung) -> Figure:
    seconds = []
    with Redis() as redis, ExitStack() as workers:
        house.env["CELERY_BROKER_URL"] = redis.url()
        for count in (1, 2):
            workers.enter_context(Celery(house, "worker", "-c", 1, "-n", f"worker{count}"))
            seconds.append(house.call("benchmarks.inside.reaudit_by_workers", count))
    del house.env["CELERY_BROKER_URL"]
    one, two = seconds
    work = f"Re-audit {MANY:,} rounds on two Celery workers against one"
    return Figure(work, f"{two:.2f} s against {one:.2f} s", one / two, 1.5, at_least=True)


def _pages(postgres: Postgres, house: Chung) -> Iterator[Figure]:
    pages, sessions = house.call("benchmarks.inside.pages_to_view", DAYS)
    name = house.env["DATABASE_URL"].rpartition("/")[2]
    with psycopg.connect(postgres.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE tenfold TEMPLATE {name}")
    tenfold = Chung(DATABASE_URL=postgres.url("tenfold"), CHUNG_DATA=house.env["CHUNG_DATA"])
    tenfold.call("benchmarks.copies.multiply", 10)
    vacuum(tenfold)
    house.start()
    with tenfold, closing(Caller(house.port)) as small, closing(Caller(tenfold.port)) as large:
        for each in (house, tenfold):
            each.call("benchmarks.inside.wait_for_jobs")
        for title, role, path in pages:
            cookie = f"sessionid={sessions[role]}"
            # In turn, so that both meet the same state of the machine.
            pairs = [[_view(each, path, cookie) for each in (small, large)] for _ in range(VIEWS)]
            was, now = map(median, zip(*pairs, strict=True))
            work = f"{title}, {10 * MANY:,} rounds stored against {MANY:,}"
            yield Figure(work, f"{ms(now)} against {ms(was)}", now / was, 1.5)


def _view(caller: Caller, path: str, cookie: str) -> float:
    start = time.perf_counter()
    status, _ = caller.ask("GET", path, Cookie=cookie)
    if status != 200:
        raise RuntimeError(f"{path}: {status}")
    return time.perf_counter() - start
