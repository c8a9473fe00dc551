"""Each write is one transaction, with locks taken in one order.

The order is the gaming day, tables by code, then the property (its meters and its own chain).
"""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import Error, OperationalError, connection, transaction

from casino.db import wal

_ONE_WRITER = threading.RLock()

_SCHEMA, _DAY, _TABLE, _PROPERTY, _IN_USE = range(5)


@contextmanager
def locked_transaction(*tables: str, closing_day: bool = False) -> Iterator[None]:
    """A transaction that holds `tables` and keeps the day open; or, to close it, holds them all."""
    with _turn_to_write(), transaction.atomic():
        numbers = sorted({zlib.crc32(code.encode()) >> 1 for code in tables})
        take([(_DAY, 0, closing_day), *((_TABLE, number, True) for number in numbers)])
        yield


def hold_property() -> None:
    """Inside a locked transaction, holds the meters and the property's chain until it ends."""
    take([(_PROPERTY, 0, True)])


def hold_schema() -> None:
    """Inside a transaction, keeps any other process from migrating until it ends."""
    take([(_SCHEMA, 0, True)], wait_seconds=3600)


@contextmanager
def connection_lock(*, exclusive: bool) -> Iterator[bool]:
    """Whether this connection got the lock that tells other machines that the house is in use."""
    if connection.vendor != "postgresql":
        yield True
        return
    lock = f"{'' if exclusive else '_shared'}({_IN_USE}, 0)"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock{lock}")
        (held,) = cursor.fetchone()
    try:
        yield held
    finally:
        # A connection that was lost has already let go.
        with suppress(Error), connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_advisory_unlock{lock}")


def take(locks: list[tuple[int, int, bool]], wait_seconds: int | None = None) -> None:
    """Takes each (kind, number, exclusive) in turn. On SQLite the transaction is the lock."""
    if not connection.in_atomic_block:
        raise transaction.TransactionManagementError("a lock holds nothing outside a transaction")
    if connection.vendor != "postgresql":
        return
    # Without a limit, steps stuck behind one long import would take all of a server's threads.
    limit = f"SET LOCAL lock_timeout = '{wait_seconds or settings.CHUNG_LOCK_SECONDS:d}s'"
    calls = (
        f"SELECT pg_advisory_xact_lock{'' if exclusive else '_shared'}({kind:d}, {number:d})"
        for kind, number, exclusive in locks
    )
    with connection.cursor() as cursor:
        cursor.execute("; ".join([limit, *calls]))


@contextmanager
def _turn_to_write() -> Iterator[None]:
    """SQLite has one writer, and queueing here is fairer and faster than its sleep-and-retry."""
    # A transaction that has begun is that writer: to queue behind its own waiters would deadlock.
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    if not _ONE_WRITER.acquire(timeout=settings.CHUNG_LOCK_SECONDS):
        raise OperationalError("database is locked")
    try:
        yield
        wal.checkpoint()
    finally:
        _ONE_WRITER.release()
