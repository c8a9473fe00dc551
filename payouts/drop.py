"""Drop counts. Nothing here reads or returns what the drop was expected to be."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from casino import locks
from casino.errors import Conflict
from casino.models import House
from paigow import money
from paigow.errors import BadInput, quote
from payouts import chain, days
from payouts.models import Drop, Tray

EARLIEST = date(2000, 1, 1)


class DropCount(NamedTuple):
    """All that a table's boxes held for one gaming day."""

    table: str
    day: date
    cents: int
    reason: str = ""  # needed to replace an earlier count


def check(count: DropCount) -> bool:
    """Whether booking it would change anything. It writes nothing, and raises BadInput."""
    house = House.get()
    if not house.chip_counts:
        raise Conflict("Chip counts are turned off for this property.")
    if count.table not in Tray.codes():
        raise BadInput(f"table: {quote(count.table)} is not known here")
    if count.day > days.current(house):
        raise BadInput(f"day: {count.day} is in the future")
    if count.day < EARLIEST:
        raise BadInput(f"day: {count.day} is before {EARLIEST.year}")
    if not 0 <= count.cents <= money.MAX_CENTS:
        raise BadInput(f"drop: must be from $0.00 to {money.dollars(money.MAX_CENTS)}")
    earlier = standing(count.table, count.day)
    if earlier and earlier.cents != count.cents and not count.reason:
        raise Conflict(
            f"The drop of {count.table} for {count.day} is already entered as "
            f"{money.dollars(earlier.cents)}. A recount needs a reason."
        )
    return earlier is None or earlier.cents != count.cents


def book(counts: Sequence[DropCount], by: str) -> list[Drop]:
    """Books every count or none, and returns the new ones. A closed day's is an adjustment."""
    booked = []
    with locks.command(*(count.table for count in counts)):
        house = House.get()
        for count in filter(check, counts):
            earlier = standing(count.table, count.day)
            drop = Drop(
                table=count.table,
                day=days.open_day(count.day, house),
                played_on=count.day,
                at=timezone.now(),
                cents=count.cents,
                change_cents=count.cents - (earlier.cents if earlier else 0),
                by=by,
                reason=count.reason if earlier else "",
            )
            chain.seal(drop.table, str(drop), [drop])
            booked.append(drop)
    return booked


def standing(table: str, day: date) -> Drop | None:
    return Drop.objects.filter(table=table, played_on=day).order_by("link").last()
