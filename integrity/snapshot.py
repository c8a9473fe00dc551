from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Max

from casino.history.models import Link


@contextmanager
def snapshot(alias: str = DEFAULT_DB_ALIAS) -> Iterator[None]:
    """Every read inside sees the database as it stood at one moment, and holds up no dealer."""
    connection: Any = connections[alias]
    if connection.in_atomic_block:
        yield
        return
    connection.ensure_connection()
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            stack.enter_context(transaction.atomic(alias))
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            # Every other transaction begins by taking the write lock.
            usual, connection.transaction_mode = connection.transaction_mode, "DEFERRED"
            stack.callback(setattr, connection, "transaction_mode", usual)
            stack.enter_context(transaction.atomic(alias))
        yield


def moment() -> str:
    """Inside a snapshot, names what it sees, for another process to `join`."""
    if connection.vendor != "postgresql":
        # SQLite has one writer, and all that writes history adds a link.
        return str(Link.objects.aggregate(last=Max("id"))["last"])
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_export_snapshot()")
        return str(cursor.fetchone()[0])


def join(named: str) -> bool:
    """First thing in a snapshot, makes it see the `named` moment. False if that is too late."""
    if connection.vendor != "postgresql":
        return moment() == named
    with connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION SNAPSHOT %s", [named])
    return True
