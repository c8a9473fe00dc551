"""One command, one transaction, with locks taken in one order.

The order is the gaming day, tables by code, then the property (its meters and its own chain).
"""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

# SQLite has one writer. Queueing here is fairer than its sleep-and-retry, and keeps a write from
# overlapping a checkpoint, which older versions can get wrong.
_ONE_WRITER = threading.RLock()

_DAY, _TABLE, _PROPERTY = 1, 2, 3


@contextmanager
def command(*tables: str, closing_day: bool = False) -> Iterator[None]:
    """A transaction that holds `tables` and keeps the day open; or, to close it, holds them all."""
    with _ONE_WRITER if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        numbers = sorted({zlib.crc32(code.encode()) >> 1 for code in tables})
        take([(_DAY, 0, closing_day), *((_TABLE, number, True) for number in numbers)])
        yield


def hold_property() -> None:
    """Inside a command, holds the meters and the property's chain until it ends."""
    take([(_PROPERTY, 0, True)])


def take(locks: list[tuple[int, int, bool]]) -> None:
    """Takes each (kind, number, exclusive) in turn. On SQLite the transaction is the lock."""
    if connection.vendor != "postgresql":
        return
    calls = (
        f"SELECT pg_advisory_xact_lock{'' if exclusive else '_shared'}({kind:d}, {number:d})"
        for kind, number, exclusive in locks
    )
    with connection.cursor() as cursor:
        cursor.execute("; ".join(calls))
