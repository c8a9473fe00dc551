from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, transaction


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
