"""A floor of tablets, each on its own connection, taking steps and polling as the real one does."""

import gc
import os
import re
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from random import Random
from statistics import median
from typing import Any

from benchmarks.figures import Figure, ms, p99
from benchmarks.scale import scaled
from tests import dealing
from tests.server import LOST, Caller, Chung
from tests.services import Postgres

GAME = "fortune"
# Two a core, so that a step seldom waits behind another in its process while a core is idle.
WORKERS = min(2 * (os.cpu_count() or 1), 4)
TABLES = 300
ROUND_SECONDS = 105
STEPS_A_ROUND = 10  # the dice, seven hands, settle and pay
POLL_SECONDS = 2  # without an answer
TARGET = 5
# The other floors tried, in tables: upward while the target holds, or downward until it does.
LARGER, SMALLER = (375, 450, 600), (225, 150, 75)
WARM_UP_SECONDS, SECONDS, OTHER_SECONDS = 10, 45, 25
LARGE_FLOOR, FLOOR_PAGES = scaled(500, 10), 4
HEAD_START_SECONDS = 1


def sign_in(caller: Caller, session: str) -> None:
    csrf = uuid.uuid4().hex
    caller.headers |= {"Cookie": f"sessionid={session}; csrftoken={csrf}", "X-CSRFToken": csrf}


class Tablet:
    def __init__(self, port: int, code: str, session: str, version: int, steps: list[Any]) -> None:
        self.url, self.version, self.mark = f"/tablet/tables/{code}/", version, ""
        self.steps = iter(steps)
        self.caller = Caller(port)
        sign_in(self.caller, session)
        self.errors = 0

    def step(self) -> float:
        kind, move = next(self.steps)
        body = move | {"id": uuid.uuid4().hex, "version": self.version}
        start = time.perf_counter()
        answer = self._ask("POST", f"steps/{kind}/", body)
        took = time.perf_counter() - start
        if answer:
            self.version = answer["version"]
            self._draw(answer["screen"])
        return took

    def poll(self) -> None:
        if screen := self._ask("GET", f"poll/?mark={self.mark}", **{"HX-Request": "true"}):
            self._draw(screen)

    def play(
        self, start: float, seconds: float, pace: float, polls: bool, stop: threading.Event
    ) -> list[float]:
        """Steps fall at random, as unrelated tables' do. `pace` speeds up the clock."""
        rng, gap = Random(f"{self.url}{pace}{polls}"), ROUND_SECONDS / STEPS_A_ROUND
        every, quiet = gap / pace, POLL_SECONDS / pace
        plan: list[tuple[float, Callable[[], float | None]]] = []
        answered = -rng.random() * quiet
        for turn in range(int(seconds / every) + 1):
            moment = (turn + rng.random()) * every
            while polls and (answered := answered + quiet) < moment:
                plan.append((answered, self.poll))
            plan.append((answered := moment, self.step))
        times = []
        for moment, action in (event for event in plan if event[0] < seconds):
            if time.monotonic() > start + 2 * seconds:
                self.errors += 1
                break
            if stop.wait(max(0, start + moment - time.monotonic())):
                break
            if took := action():
                times.append(took)
        return times

    def _ask(self, method: str, path: str, body: Any = None, **headers: str) -> Any:
        with suppress(*LOST):
            status, answer = self.caller.ask(method, self.url + path, body, **headers)
            if status in (200, 204):
                return answer
        self.errors += 1
        return None

    def _draw(self, screen: str) -> None:
        self.mark = re.findall(r"\?mark=([^\"]+)", screen[:500])[0]


def server_on(postgres: Postgres) -> Chung:
    # Every tablet here has the one address, which the rate limit would take for a flood.
    variables = {"DATABASE_URL": postgres.new_database(), "CHUNG_RATE_LIMIT": "1000000"}
    return Chung("--workers", WORKERS, **variables)


def with_floor_pages(postgres: Postgres) -> Iterator[Figure]:
    with server_on(postgres) as server, ThreadPoolExecutor(FLOOR_PAGES) as threads:
        tablets = open_floor(server, LARGE_FLOOR, rounds=2)
        session = server.call("benchmarks.inside.new_session", "pit")
        gc.freeze()  # or this process's own pauses would count against the server
        play(tablets, scaled(WARM_UP_SECONDS, 2), pace=1)
        idle = median(_alone(tablet) for tablet in tablets[:200])
        stop, pages = threading.Event(), []
        for _ in range(FLOOR_PAGES):
            caller = Caller(server.port)
            sign_in(caller, session)
            pages.append(threads.submit(_watch, caller, caller.ask("GET", "/pit/floor/")[1], stop))
        try:
            figure = _floor_of(LARGE_FLOOR, tablets, scaled(30, 5), idle)
        finally:
            stop.set()
        polls = [took for page in pages for took in page.result()]
    yield figure._replace(
        work=f"{figure.work} and {FLOOR_PAGES} floor pages open",
        measured=f"{figure.measured}; a floor page's poll {ms(median(polls))}",
    )


def _watch(caller: Caller, page: str, stop: threading.Event) -> list[float]:
    """Polls as an open floor page does, and gives each poll's time."""
    times = []
    while not stop.wait(POLL_SECONDS):
        shown, start = re.findall(r'name="shown" value="([^"]+)"', page)[0], time.perf_counter()
        status, page = caller.ask("GET", f"/pit/floor/?shown={shown}", **{"HX-Request": "true"})
        if status != 200:
            raise RuntimeError(f"the floor page: {status}")
        times.append(time.perf_counter() - start)
    return times


def measure(postgres: Postgres) -> Iterator[Figure]:
    with server_on(postgres) as server:
        tablets = open_floor(server, TABLES, rounds=5)
        gc.freeze()  # or this process's own pauses would count against the server
        play(tablets, WARM_UP_SECONDS, pace=1.2)
        idle = median(_alone(tablet) for tablet in tablets)
        yield _floor_of(TABLES, tablets, SECONDS, idle, polls=False)
        figure = _floor_of(TABLES, tablets, SECONDS, idle)
        yield figure
        for tables in LARGER if figure.met else SMALLER:
            other = _floor_of(tables, tablets, OTHER_SECONDS, idle)
            yield other
            if other.met != figure.met:
                break
        for tablet in tablets:
            tablet.caller.close()


def open_floor(server: Chung, tables: int, rounds: int) -> list[Tablet]:
    """Tables with six players each, spread over every stage of a round."""
    taken, to_come = {}, {}
    for number, code in enumerate(server.open_tables(tables, GAME)):
        records = list(islice(dealing.rounds(Random(code), GAME, code), rounds))
        steps = list(chain.from_iterable(map(dealing.steps, records)))
        taken[code] = dealing.seating(records[0]) + steps[: number % STEPS_A_ROUND]
        to_come[code] = steps[number % STEPS_A_ROUND :]
    signed_in = server.call("benchmarks.inside.sign_in_and_play", taken)
    return [Tablet(server.port, code, *signed_in[code], to_come[code]) for code in taken]


def _alone(tablet: Tablet) -> float:
    time.sleep(0.005)
    return tablet.step()


def play(
    tablets: list[Tablet],
    seconds: float,
    pace: float,
    polls: bool = True,
    stop: threading.Event | None = None,
) -> list[float]:
    """Every step's time."""
    start, stop = time.monotonic() + HEAD_START_SECONDS, stop or threading.Event()
    with ThreadPoolExecutor(len(tablets)) as threads:
        played = threads.map(lambda tablet: tablet.play(start, seconds, pace, polls, stop), tablets)
        return list(chain.from_iterable(played))


def _floor_of(
    tables: int, tablets: list[Tablet], seconds: float, idle: float, polls: bool = True
) -> Figure:
    """A larger floor is these tablets on a faster clock, so its requests come as often."""
    times = play(tablets[:tables], seconds, max(1, tables / len(tablets)), polls)
    errors = sum(tablet.errors for tablet in tablets)
    measured = (
        f"{len(times):,} steps, {errors} errors; median {ms(median(times))}, p99 {ms(p99(times))}; "
        f"idle median {ms(idle)}"
    )
    work = f"A step's p99 with {tables} tables, {'with their polls' if polls else 'steps alone'}"
    return Figure(work, measured, p99(times) / idle, TARGET, sound=not errors)
