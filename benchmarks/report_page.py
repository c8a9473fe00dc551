"""One day's report pages, with a year of closed days behind them against a tenth of that."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from statistics import median

from benchmarks import houses
from benchmarks.figures import Figure, ms
from benchmarks.scale import scaled
from tests.server import Caller, Chung
from tests.services import Postgres

TABLES = scaled(30, 2)
FEW, MANY = 36, 360
VIEWS = scaled(9, 3)


def measure(postgres: Postgres) -> Iterator[Figure]:
    with ExitStack() as stack:
        callers = []
        for days in (FEW, MANY):
            house = stack.enter_context(Chung(DATABASE_URL=postgres.new_database()))
            pages, session = house.call("benchmarks.year.store", TABLES, days)
            houses.vacuum(house)
            callers.append(stack.enter_context(closing(Caller(house.port))))
            callers[-1].headers["Cookie"] = f"sessionid={session}"
        for name, path in pages:
            # In turn, so that both meet the same state of the machine.
            first, *later = ([_view(each, path) for each in callers] for _ in range(1 + VIEWS))
            was, now = map(median, zip(*later, strict=True))
            work = f"One day's {name} report at {TABLES} tables, {MANY} days stored against {FEW}"
            cold = f"first view {ms(first[1])} against {ms(first[0])}"
            yield Figure(work, f"{ms(now)} against {ms(was)}; {cold}", now / was, 1.5)


def _view(caller: Caller, path: str) -> float:
    start = time.perf_counter()
    status, _ = caller.ask("GET", path)
    if status != 200:
        raise RuntimeError(f"{path}: {status}")
    return time.perf_counter() - start
