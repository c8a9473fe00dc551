"""With no broker, the server does the work of Celery's beat, and starts processes to run the jobs.

A job in a thread of the server would share its interpreter, and slow every step.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from django.conf import settings
from django.core.files import locks as file_locks
from django.db import connection

from casino import house, jobs, processes, time_zone

logger = logging.getLogger(__name__)

# For the whole house. Two, so that one long simulation does not hold up every export.
AT_ONCE: Final = 2


def start() -> None:
    for _ in range(AT_ONCE):
        threading.Thread(target=_watch, name="jobs", daemon=True).start()


def run_waiting() -> None:
    """A runner's whole life."""
    with house_in_use():
        while waiting := jobs.waiting():
            jobs.run(waiting[0])


@contextmanager
def house_in_use() -> Iterator[None]:
    """Checked for each task, since a worker may outlast a restore or start before the house."""
    house.require()
    with house.in_use():
        time_zone.follow_the_house()
        yield


def _watch() -> None:
    while True:
        try:
            jobs.queue_routine_work()
            while jobs.waiting() and _start_runner():
                jobs.queue_routine_work()
        except Exception:
            logger.exception("the sweep failed")
        connection.close()
        jobs.announced.acquire(timeout=settings.CHUNG_LEASE_SECONDS)


def _start_runner() -> bool:
    """Waits for it to end, and says if it ended well. False if there are enough runners already."""
    connection.close()
    for number in range(AT_ONCE):
        with (settings.CHUNG_DATA / f"runner-{number}.lock").open("a") as place:
            if file_locks.lock(place, file_locks.LOCK_EX | file_locks.LOCK_NB):
                with processes.start(run_waiting) as runner:
                    return runner.wait() == 0
    return False
