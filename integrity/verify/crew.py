"""Shares a verification's parts among processes, which all read the same snapshot."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import Connection
from typing import Final, NamedTuple

from django.db import connection

from casino import processes, time_zone
from integrity import snapshot
from integrity.unreadable import UNREADABLE
from integrity.verify.report import Verification

# A process takes about as long to start as this many links take to check.
LINKS_A_HELPER = 1500
# Each helper takes a database connection, which dealers need more.
MAX_HELPERS: Final = 15
_TRIES_TO_JOIN: Final = 50


class Part(NamedTuple):
    """A piece of the work. `check` is a top-level function, or a partial of one."""

    name: str
    check: Callable[[Verification], None]

    def run(self) -> Verification:
        report = Verification()
        try:
            self.check(report)
        except UNREADABLE as error:
            report.add(self.name, f"they cannot be checked to the end: {error}")
        return report


def helpers_for(links: int) -> int:
    if connection.in_atomic_block:
        return 0  # no other process could see what this transaction has written
    return min(processes.cores() - 1, links // LINKS_A_HELPER, MAX_HELPERS)


@contextmanager
def in_one_snapshot(count: int) -> Iterator[list[Connection]]:
    """Opens a snapshot, and gives up to `count` helper processes that read it too."""
    with ExitStack() as stack:
        started = [stack.enter_context(processes.helper(assist)) for _ in range(count)]
        ready = _ask(started, connection.settings_dict["NAME"])
        if not ready:
            stack.enter_context(snapshot.snapshot())
            yield []
            return
        # On SQLite a step can come between two snapshots. Trying again needs no lock.
        for tries_left in reversed(range(_TRIES_TO_JOIN)):
            with snapshot.snapshot():
                joined = _ask(ready, snapshot.moment())
                if joined == ready or not tries_left:
                    yield joined
                    return


def run(
    parts: Sequence[Part], helpers: Sequence[Connection], done: Callable[[Verification], None]
) -> list[Verification]:
    """What each part found, in order. `done` is told of each as it ends, from any thread."""
    waiting = deque(range(len(parts)))
    found: dict[int, Verification] = {}

    def next_numbers() -> Iterator[int]:
        with suppress(IndexError):
            while True:
                yield waiting.popleft()

    def keep_busy(helper: Connection) -> None:
        with suppress(*processes.GONE):
            for number in next_numbers():
                helper.send(parts[number])
                # A helper that has lost the database finds damage everywhere, so it only clears.
                if not (report := helper.recv()).faults:
                    found[number] = report
                    done(report)

    def run_here(number: int) -> None:
        found[number] = parts[number].run()
        done(found[number])

    with ThreadPoolExecutor(MAX_HELPERS) as threads:
        feeders = [threads.submit(keep_busy, helper) for helper in helpers]
        try:
            for number in next_numbers():
                run_here(number)
        finally:
            waiting.clear()
        for feeder in feeders:
            feeder.result()
    for number in sorted(set(range(len(parts))) - found.keys()):
        run_here(number)
    return [found[number] for number in range(len(parts))]


def assist(leader: Connection) -> None:
    """A helper's whole life. It is sent a database's name, a moment to join, and then parts."""
    connection.settings_dict["NAME"] = leader.recv()
    time_zone.follow_the_house()
    leader.send(True)
    message = leader.recv()
    while True:
        with snapshot.snapshot():
            leader.send(snapshot.join(message))
            while isinstance(message := leader.recv(), Part):
                leader.send(message.run())


def _ask(helpers: Sequence[Connection], message: object) -> list[Connection]:
    """Those that answer yes."""
    for helper in helpers:
        with suppress(*processes.GONE):
            helper.send(message)
    agreed = []
    for helper in helpers:
        with suppress(*processes.GONE):
            if helper.recv():
                agreed.append(helper)
    return agreed
