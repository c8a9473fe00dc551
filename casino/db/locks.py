"""Each write is one transaction, with locks taken in one order.

The order is the gaming day, tables by code, then the property (its meters and its own chain).
A transaction waits `CHUNG_LOCK_SECONDS` for all of them together, and is then refused as busy.
"""

import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar

from django.conf import settings
from django.db import Error, OperationalError, connection, transaction

from casino.db import sqlite_turns
from casino.metrics import LOCK_WAIT_SECONDS

_SCHEMA, _DAY, _TABLE, _PROPERTY, _IN_USE = range(5)
_RETRY_SECONDS = 0.003
# Even a transaction that has used its time waits this long, since most locks are held for less.
_LEAST_SECONDS = 0.5

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


@contextmanager
def locked_transaction(*tables: str, closing_day: bool = False) -> Iterator[None]:
    """A transaction that holds `tables` and keeps the day open; or, to close it, holds them all."""
    outer = _deadline.set(_deadline.get() or time.monotonic() + settings.CHUNG_LOCK_SECONDS)
    try:
        with ExitStack() as held:
            with LOCK_WAIT_SECONDS.labels("day" if closing_day else "table").time():
                held.enter_context(sqlite_turns.turn_to_write())
                held.enter_context(transaction.atomic())
                if closing_day:
                    _take_between_writes(_DAY)
                numbers = sorted({zlib.crc32(code.encode()) >> 1 for code in tables})
                take([(_DAY, 0, False), *((_TABLE, number, True) for number in numbers)])
            yield
    finally:
        _deadline.reset(outer)


@contextmanager
def background_transaction(*tables: str) -> Iterator[None]:
    """One of a long run of short transactions, which lets whoever is waiting write first."""
    sqlite_turns.give_way()  # PostgreSQL grants each lock in the order in which it was asked for
    with locked_transaction(*tables):
        yield


def hold_property() -> None:
    """Inside a locked transaction, holds the meters and the property's chain until it ends."""
    with LOCK_WAIT_SECONDS.labels("property").time():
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
    milliseconds = round(1000 * (wait_seconds or max(_seconds_left(), _LEAST_SECONDS)))
    calls = (
        f"SELECT pg_advisory_xact_lock{'' if exclusive else '_shared'}({kind:d}, {number:d})"
        for kind, number, exclusive in locks
    )
    with connection.cursor() as cursor:
        cursor.execute("; ".join([f"SET LOCAL lock_timeout = {milliseconds:d}", *calls]))


def _take_between_writes(kind: int) -> None:
    """Takes a lock that every write shares, at a moment when none holds it.

    It never joins the lock's queue, because PostgreSQL would put every later write behind it.
    """
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        while _seconds_left() > 0:
            cursor.execute(f"SELECT pg_try_advisory_xact_lock({kind:d}, 0)")
            if cursor.fetchone()[0]:
                return
            time.sleep(_RETRY_SECONDS)
    raise OperationalError("database is locked")


def _seconds_left() -> float:
    deadline = _deadline.get()
    return deadline - time.monotonic() if deadline else settings.CHUNG_LOCK_SECONDS
