"""`Seat` rows from a tablet's steps. `tables.rounds.seats` has those from whole rounds."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import TypeAlias

from paigow.felt.state import Place
from tables.models import Seat

Places: TypeAlias = Mapping[int, Place]  # by seat


def follow(table: str, before: Places, after: Places, at: datetime) -> None:
    """Writes what one step did to the seating, which is usually nothing."""
    if left := _only_in(before, after):
        Seat.objects.filter(table=table, number__in=left, until=None).update(until=at)
    if came := _arrivals(table, before, after, at):
        Seat.objects.bulk_create(came)


def seats_of(table: str, seatings: Iterable[tuple[datetime, Places]]) -> list[Seat]:
    """Unsaved: what `follow` leaves, given the seating after each of a table's steps."""
    seats: list[Seat] = []
    taken: dict[int, Seat] = {}
    before: Places = {}
    for at, after in seatings:
        for number in _only_in(before, after):
            taken.pop(number).until = at
        for seat in _arrivals(table, before, after, at):
            taken[seat.number] = seat
            seats.append(seat)
        before = after
    return seats


def _arrivals(table: str, before: Places, after: Places, at: datetime) -> list[Seat]:
    return [
        Seat(table_id=table, number=n, player=after[n].player or "", visit=after[n].key, since=at)
        for n in _only_in(after, before)
    ]


def _only_in(these: Places, those: Places) -> list[int]:
    """The seats whose player in `these` is not there, or has another name, in `those`."""
    return [
        number
        for number, place in these.items()
        if not (other := those.get(number))
        or (other.key, other.player) != (place.key, place.player)
    ]
