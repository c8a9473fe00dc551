"""A floor of tablets at play, against the same steps on a server that is otherwise idle."""

import asyncio
import os
import re
import time
from collections.abc import Awaitable, Iterator
from random import Random
from statistics import median

import uvloop

from benchmarks.browser import Browser
from benchmarks.figures import Figure, ms, p99
from benchmarks.scale import scaled
from benchmarks.tablets import POLL_SECONDS, Tablet, close, open_floor, play
from tests.server import Chung
from tests.services import Postgres

# Two a core, so that a step seldom waits behind another in its process while a core is idle.
WORKERS = min(2 * (os.cpu_count() or 1), 4)
TABLES = 300
TARGET = 5
# The other floors tried, in tables: upward while the target holds, or downward until it does.
LARGER, SMALLER = (375, 450, 600), (225, 150, 75)
WARM_UP_SECONDS, SECONDS, OTHER_SECONDS = 10, 45, 25
LARGE_FLOOR, FLOOR_PAGES = scaled(500, 10), 4


def server_on(postgres: Postgres) -> Chung:
    # Every tablet here has the one address, which the rate limit would take for a flood.
    variables = {"DATABASE_URL": postgres.new_database(), "CHUNG_RATE_LIMIT": "1000000"}
    return Chung("--workers", WORKERS, **variables)


def with_floor_pages(postgres: Postgres) -> Iterator[Figure]:
    with server_on(postgres) as server:
        yield uvloop.run(_large_floor(server))


def measure(postgres: Postgres) -> Iterator[Figure]:
    with server_on(postgres) as server:
        yield from uvloop.run(_floors(server))


async def _large_floor(server: Chung) -> Figure:
    session = server.call("benchmarks.inside.new_session", "pit")
    tablets = await open_floor(server, LARGE_FLOOR, rounds=2)
    pages = [FloorPage(server.port, session, Random(number)) for number in range(FLOOR_PAGES)]
    for page in pages:
        await page.open()

    def watching(seconds: float) -> Awaitable[object]:
        return asyncio.gather(asyncio.sleep(seconds), *(page.watch(seconds) for page in pages))

    await play(tablets, watching(scaled(WARM_UP_SECONDS, 2)))
    idle = await _idle_median(tablets[:200])
    figure = await _floor_of(LARGE_FLOOR, tablets, watching(scaled(30, 5)), idle)
    close(tablets)
    for page in pages:
        page.browser.close()
    poll = median(took for page in pages for took in page.times)
    failed = sum(page.errors for page in pages)
    return figure._replace(
        work=f"{figure.work} and {FLOOR_PAGES} floor pages open",
        measured=f"{figure.measured}; a floor page's poll {ms(poll)}, {failed} errors",
        sound=figure.sound and not failed,
    )


class FloorPage:
    PATH = "/pit/floor/"

    def __init__(self, port: int, session: str, rng: Random) -> None:
        self.browser, self.rng, self.html = Browser(port, session), rng, ""
        self.times: list[float] = []
        self.errors = 0

    async def open(self) -> None:
        self.html = await self.browser.load(self.PATH)

    async def watch(self, seconds: float) -> None:
        """Polls as an open page does, and keeps each poll's time."""
        self.times = []
        first = time.monotonic() + self.rng.random() * POLL_SECONDS
        for number in range(int(seconds / POLL_SECONDS)):
            await asyncio.sleep(first + number * POLL_SECONDS - time.monotonic())
            shown = re.findall(r'name="shown" value="([^"]+)"', self.html)[0]
            start = time.perf_counter()
            status, html = await self.browser.poll(f"{self.PATH}?shown={shown}")
            self.times.append(time.perf_counter() - start)
            self.html = html if status == 200 else self.html
            self.errors += status != 200


async def _floors(server: Chung) -> list[Figure]:
    tablets = await open_floor(server, TABLES, rounds=5)
    await play(tablets, asyncio.sleep(WARM_UP_SECONDS), pace=1.2)
    idle = await _idle_median(tablets)
    alone = await _floor_of(TABLES, tablets, asyncio.sleep(SECONDS), idle, polls=False)
    figure = await _floor_of(TABLES, tablets, asyncio.sleep(SECONDS), idle)
    figures = [alone, figure]
    for tables in LARGER if figure.met else SMALLER:
        figures.append(await _floor_of(tables, tablets, asyncio.sleep(OTHER_SECONDS), idle))
        if figures[-1].met != figure.met:
            break
    close(tablets)
    return figures


async def _idle_median(tablets: list[Tablet]) -> float:
    times = []
    for tablet in tablets:
        await asyncio.sleep(0.005)
        times.append(await tablet.step())
    return median(times)


async def _floor_of(
    tables: int, tablets: list[Tablet], during: Awaitable[object], idle: float, polls: bool = True
) -> Figure:
    """A larger floor is these tablets on a faster clock, so its requests come as often."""
    times = await play(tablets[:tables], during, max(1, tables / len(tablets)), polls)
    errors = sum(tablet.errors for tablet in tablets)
    measured = (
        f"{len(times):,} steps, {errors} errors; median {ms(median(times))}, p99 {ms(p99(times))}; "
        f"idle median {ms(idle)}"
    )
    work = f"A step's p99 with {tables} tables, {'with their polls' if polls else 'steps alone'}"
    return Figure(work, measured, p99(times) / idle, TARGET, sound=not errors)
