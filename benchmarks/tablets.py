"""Tablets that take steps and poll as the real one does, each on its own connections."""

import asyncio
import gc
import json
import re
import time
import uuid
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from itertools import chain, count, islice
from random import Random
from typing import Any

from benchmarks.browser import Browser
from tests import dealing
from tests.server import Chung

GAME = "fortune"
ROUND_SECONDS = 105
STEPS_A_ROUND = 10  # the dice, seven hands, settle and pay
POLL_SECONDS = 2  # without an answer to a step
RETRY_SECONDS, TRIES = 1.5, 10
_MARK = re.compile(r'poll/\?mark=([^"]+)')


class Tablet:
    def __init__(self, port: int, code: str, session: str, version: int, steps: list[Any]) -> None:
        self.url, self.version, self.mark = f"/tablet/tables/{code}/", version, ""
        self.steps = deque(steps)
        self.browser = Browser(port, session)
        self.errors = 0

    async def open(self) -> None:
        self._draw(await self.browser.load(self.url))

    async def step(self) -> float:
        """The dealer's wait. A step that is not taken is an error, and is sent again."""
        if not self.steps:
            raise RuntimeError(f"{self.url} has played every round that was dealt for it")
        kind, move = self.steps.popleft()
        body = json.dumps(move | {"id": uuid.uuid4().hex, "version": self.version})
        start = time.perf_counter()
        for _ in range(TRIES):
            status, text = await self.browser.post(f"{self.url}steps/{kind}/", body)
            if status == 200:
                took, answer = time.perf_counter() - start, json.loads(text)
                self.version = answer["version"]
                self._draw(answer["screen"])
                return took
            self.errors += 1
            await asyncio.sleep(RETRY_SECONDS)
        raise RuntimeError(f"{self.url} {kind}: {status} {text[:200]}")

    async def poll(self) -> None:
        asked_at = self.version
        status, screen = await self.browser.poll(f"{self.url}poll/?mark={self.mark}")
        if status == 200 and asked_at == self.version:
            self._draw(screen)
        self.errors += status not in (200, 204)

    async def play(self, pace: float, polls: bool, times: list[float], stop: asyncio.Event) -> None:
        """Steps fall at random, as unrelated tables' do. `pace` speeds up the clock."""
        rng, start = Random(f"{self.url}{self.version}"), time.monotonic()
        every, quiet = ROUND_SECONDS / STEPS_A_ROUND / pace, POLL_SECONDS / pace
        poll_at = start + rng.random() * quiet
        async with asyncio.TaskGroup() as in_flight:
            for turn in count():
                step_at = start + (turn + rng.random()) * every
                while polls and poll_at < step_at and await until(poll_at, stop):
                    in_flight.create_task(self.poll())
                    poll_at += quiet
                if not await until(step_at, stop):
                    return
                times.append(await self.step())
                poll_at = time.monotonic() + quiet

    def _draw(self, screen: str) -> None:
        self.mark = next(_MARK.finditer(screen))[1]


async def until(moment: float, stop: asyncio.Event) -> bool:
    """Waits for a moment, and says whether play goes on."""
    with suppress(TimeoutError):
        async with asyncio.timeout(moment - time.monotonic()):
            await stop.wait()
    return not stop.is_set()


async def open_floor(server: Chung, tables: int, rounds: int) -> list[Tablet]:
    """Tables with six players each, spread over every stage of a round, their pages loaded."""
    taken, to_come = {}, {}
    for number, code in enumerate(server.open_tables(tables, GAME)):
        records = list(islice(dealing.rounds(Random(code), GAME, code), rounds))
        steps = list(chain.from_iterable(map(dealing.steps, records)))
        taken[code] = dealing.seating(records[0]) + steps[: number % STEPS_A_ROUND]
        to_come[code] = steps[number % STEPS_A_ROUND :]
    signed_in = server.call("benchmarks.inside.sign_in_and_play", taken)
    tablets = [Tablet(server.port, code, *signed_in[code], to_come[code]) for code in taken]
    for tablet in tablets:
        await tablet.open()
    gc.freeze()  # or this process's own pauses would count against the server
    return tablets


async def play(
    tablets: list[Tablet], during: Awaitable[object], pace: float = 1, polls: bool = True
) -> list[float]:
    """Plays until `during` is done, and gives every step's time."""
    times: list[float] = []
    stop = asyncio.Event()
    async with asyncio.TaskGroup() as playing:
        for tablet in tablets:
            playing.create_task(tablet.play(pace, polls, times, stop))
        await during
        stop.set()
    return times


def close(tablets: list[Tablet]) -> int:
    """Gives the number of errors that they met."""
    for tablet in tablets:
        tablet.browser.close()
    return sum(tablet.errors for tablet in tablets)
