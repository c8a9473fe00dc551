"""One order for the links of every chain, which a reader can follow while tables are in play.

A link gets its id before its transaction commits. So on PostgreSQL a link can appear after one
with a higher id, and a reader who had gone past it would miss it. The reader waits for it instead.
Nothing here takes a lock, so no writer ever waits for a reader.
"""

import time

from django.db import connection
from django.db.models import Exists, Max, OuterRef

from casino.history.models import Link

PATIENCE_SECONDS = 1.0
_POLL_SECONDS = 0.01


def final_through(after: int) -> int:
    """The highest id, from `after` on, below which no link can still appear."""
    newest: int = Link.objects.aggregate(newest=Max("id", default=0))["newest"]
    if newest <= after:
        return after
    # Any lower id that is not visible yet belongs to a transaction that is writing now.
    return newest if _writers_finish() else _last_before_a_gap(after)


def _writers_finish() -> bool:
    writing, deadline = _writers(), time.monotonic() + PATIENCE_SECONDS
    while writing and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        writing &= _writers()
    return not writing


def _writers() -> set[str]:
    """Other transactions that have begun to insert a link. Each holds this lock until it ends."""
    if connection.vendor != "postgresql":
        return set()  # SQLite has one writer, so its ids are in the order of commits
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT virtualtransaction FROM pg_locks "
            "WHERE relation = %s::regclass AND mode = 'RowExclusiveLock' "
            "AND pid <> pg_backend_pid() "
            "AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
            [Link._meta.db_table],
        )
        return {transaction for (transaction,) in cursor.fetchall()}


def _last_before_a_gap(after: int) -> int:
    """A missing id was either rolled back or is still to come, and only time tells which."""
    if not Link.objects.filter(pk=after + 1).exists():
        return after
    ends = Link.objects.filter(~Exists(Link.objects.filter(pk=OuterRef("pk") + 1)), pk__gt=after)
    return ends.earliest("pk").pk
