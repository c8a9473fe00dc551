"""SQLite has one writer at a time, and no queue: those who wait sleep, and try again.

So a process's threads queue here, and each writer marks a file that every process can see. Long
work looks at that file between its transactions, or it would always be first to try again.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files import locks as file_locks
from django.db import OperationalError, connection

from casino.db import wal

# On a floor that never stops writing, long work still gets a turn this often.
_MOST_SECONDS_GIVEN = 0.5
_RETRY_SECONDS = 0.002

_ONE_WRITER = threading.Lock()


@contextmanager
def turn_to_write() -> Iterator[None]:
    if not _is_about_to_begin():
        yield
        return
    with _writers_file() as writers:
        # This fails only in the instant when `give_way` looks, which costs one more short wait.
        file_locks.lock(writers, file_locks.LOCK_SH | file_locks.LOCK_NB)
        with _first_in_this_process():
            yield
            wal.checkpoint()


def give_way() -> None:
    """Waits until nobody in any process is writing, or waiting to."""
    if not _is_about_to_begin():
        return
    until = time.monotonic() + _MOST_SECONDS_GIVEN
    with _writers_file() as writers:
        alone = file_locks.LOCK_EX | file_locks.LOCK_NB
        while not file_locks.lock(writers, alone) and time.monotonic() < until:
            time.sleep(_RETRY_SECONDS)


def _is_about_to_begin() -> bool:
    # A transaction that has begun is the writer: to queue behind its own waiters would deadlock.
    return connection.vendor == "sqlite" and not connection.in_atomic_block


@contextmanager
def _writers_file() -> Iterator[int]:
    """Closing it lets go of its lock, and so does the death of the process."""
    file = os.open(f"{connection.settings_dict['NAME']}-writers", os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        yield file
    finally:
        os.close(file)


@contextmanager
def _first_in_this_process() -> Iterator[None]:
    limit, asked = settings.CHUNG_LOCK_SECONDS, time.monotonic()
    if not _ONE_WRITER.acquire(timeout=limit):
        raise OperationalError("database is locked")
    try:
        # The wait for another process has only what is left of the limit.
        _wait_at_most(max(limit - (time.monotonic() - asked), 0.1))
        yield
    finally:
        _ONE_WRITER.release()
        _wait_at_most(limit)


def _wait_at_most(seconds: float) -> None:
    connection.ensure_connection()
    connection.connection.execute(f"PRAGMA busy_timeout = {round(1000 * seconds):d}")
