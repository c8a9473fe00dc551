"""What ten times the rounds costs: the bulk commands, a shared re-audit, and the pages."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median

import psycopg

from benchmarks.figures import Figure, ms
from paigow import catalog
from tables.demo.rounds import random_round
from tests.server import ALL_DAYS, Caller, Celery, Chung
from tests.services import Postgres, Redis

FEW, MANY = 1_000, 10_000
TABLES, DAYS = 8, 14
GAMES = ("standard", "fortune")
VIEWS = 25


def measure(postgres: Postgres) -> Iterator[Figure]:
    few, many = (Chung(DATABASE_URL=postgres.new_database()) for _ in range(2))
    with few, many:
        small, large = _bulk_work(few, FEW), _bulk_work(many, MANY)
        for work, (seconds, mib) in large.items():
            was_seconds, was_mib = small[work]
            sizes = f"{work}, {MANY:,} rounds against {FEW:,}"
            times = f"{seconds:.2f} s against {was_seconds:.2f} s"
            yield Figure(f"{sizes}: time", times, seconds / was_seconds, 11)
            peaks = f"{mib:.0f} MiB against {was_mib:.0f} MiB"
            yield Figure(f"{sizes}: memory", peaks, mib / was_mib, 1.5)
        yield _shared_reaudit(many)
        many.stop()
        yield from _pages(postgres, many)


def _bulk_work(house: Chung, rounds: int) -> dict[str, tuple[float, float]]:
    """Each job's seconds and peak memory, in a process of its own."""
    file = str(house.folder / "rounds.jsonl")
    _deal_into(Path(file), rounds)
    house.stop()  # or its own threads would take the re-audit's jobs

    def command(*arguments: str) -> tuple[float, float]:
        return tuple(house.call("benchmarks.inside.timed_command", *arguments))

    figures = {"Settle": command("settle", file)}
    figures["Import"] = command("import_rounds", "--create", file)
    _vacuum(house)
    figures["Export"] = command("export_rounds", *ALL_DAYS)
    figures["Verify"] = command("verify")
    figures["Re-audit"] = tuple(house.call("benchmarks.inside.timed_reaudit"))
    return figures


def _deal_into(file: Path, rounds: int) -> None:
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
    _vacuum(tenfold)
    house.start()
    with tenfold, closing(Caller(house.port)) as small, closing(Caller(tenfold.port)) as large:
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


def _vacuum(house: Chung) -> None:
    """What PostgreSQL does by itself a minute after a large load, so that it is not timed."""
    with psycopg.connect(house.env["DATABASE_URL"], autocommit=True) as connection:
        connection.execute("VACUUM ANALYZE")
