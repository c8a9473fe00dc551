"""Books a checked file's drop counts a few at a time, between live steps."""

from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Final

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from casino.db import locks
from casino.models import House
from paigow.errors import BadInput
from payouts import days, drop
from payouts.models import PendingDrop

AT_ONCE: Final = 8


def book(
    counts: Sequence[drop.DropCount],
    by: str,
    file: str,
    progress: Callable[[int, int], None] | None = None,
) -> list[PendingDrop]:
    """Gives those that the books would no longer take."""
    house = House.get()
    filed_on = {day: days.open_day(day, house) for day in {count.day for count in counts}}
    rows = [
        PendingDrop(
            file=file[:200],
            by=by,
            filed_on=filed_on[count.day],
            **count._asdict() | {"kinds": list(count.kinds or ())},
        )
        for count in counts
    ]
    with locks.background_transaction():
        PendingDrop.objects.bulk_create(rows)
    return _book_all(rows, progress)


def finish() -> None:
    """Books what is left of every import, whether or not it was cut off."""
    _book_all(list(waiting()))


def finish_cut_off() -> None:
    """A routine."""
    lapsed = timezone.now() - timedelta(seconds=settings.CHUNG_LEASE_SECONDS)
    _book_all(list(waiting().filter(made_at__lt=lapsed)))


def waiting() -> QuerySet[PendingDrop]:
    return PendingDrop.objects.filter(refusal="").order_by("pk")


def refused() -> QuerySet[PendingDrop]:
    """They are shown until their day is closed, which takes a reason."""
    still_open = PendingDrop.objects.filter(filed_on__gt=days.closed_through() or date.min)
    return still_open.exclude(refusal="").order_by("pk")


def _book_all(
    rows: list[PendingDrop], progress: Callable[[int, int], None] | None = None
) -> list[PendingDrop]:
    left = []
    for start in range(0, len(rows), AT_ONCE):
        some = rows[start : start + AT_ONCE]
        with locks.background_transaction(*(row.table for row in some)):
            # Another process may have booked them, but not now that their tables are held.
            for row in waiting().filter(pk__in=[row.pk for row in some]):
                if not _book(row):
                    left.append(row)
        if progress:
            progress(start + len(some), len(rows))
    return left


def _book(row: PendingDrop) -> bool:
    kinds = drop.Kinds(*row.kinds) if row.kinds else None
    try:
        drop.book(
            [drop.DropCount(row.table, row.day, row.cents, row.reason, row.shift, kinds)], row.by
        )
    except BadInput as error:
        row.refusal = error.message
        row.save(update_fields=["refusal"])
        return False
    row.delete()
    return True
