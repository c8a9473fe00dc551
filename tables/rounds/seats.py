"""`Seat` rows from rounds that came in whole. `tables.live.seating` has a tablet's."""

from collections.abc import Iterable
from datetime import UTC, date, timedelta
from typing import Final

from casino.db import sql
from paigow.deal import HOUSE
from tables.models import Round, Seat, Wager

# A player who is not seen in a seat for longer than this has left it.
LONGEST_PAUSE: Final = timedelta(minutes=20)

_FROM_OWN_SEAT: Final = (Wager.Kind.MAIN, Wager.Kind.BANK)


def extend(round: Round, wagers: Iterable[Wager]) -> list[Seat]:
    """Lengthens the rows that a new round carries on, and returns, unsaved, those that it adds."""
    at = round.at.astimezone(UTC)
    near = sql.select(
        Seat,
        "WHERE table_id = %s AND day = %s AND until >= %s AND since <= %s",
        *(round.table_id, round.day, at - LONGEST_PAUSE, at + LONGEST_PAUSE),
    )
    carried_on, replaced, new = [], [], []
    for wager in wagers:
        if wager.kind not in _FROM_OWN_SEAT or wager.behind or wager.seat == HOUSE:
            continue
        theirs = [seat for seat in near if (seat.number, seat.player) == (wager.seat, wager.player)]
        if len(theirs) == 1 and theirs[0].until and theirs[0].until <= at:
            carried_on.append(theirs[0].pk)
            continue
        # A late round can come before a row, fall inside it, or join two.
        replaced += [seat.pk for seat in theirs]
        times = [at, *(time for seat in theirs for time in (seat.since, seat.until) if time)]
        place = {"table_id": round.table_id, "day": round.day, "number": wager.seat}
        new.append(Seat(**place, player=wager.player, since=min(times), until=max(times)))
    if carried_on:
        Seat.objects.filter(pk__in=carried_on).update(until=at)
    if replaced:
        Seat.objects.filter(pk__in=replaced).delete()
    return new


def of_day(table: str, day: date) -> list[Seat]:
    """Unsaved: what `extend` leaves, in whatever order the day's rounds were booked."""
    rounds = Round.objects.filter(table=table, day=day).exclude(source=Round.Source.TABLET)
    wagers = Wager.objects.filter(round__in=rounds, kind__in=_FROM_OWN_SEAT, behind=0)
    played = wagers.exclude(seat=HOUSE).order_by("round__at")
    seats: list[Seat] = []
    latest: dict[tuple[int, str], Seat] = {}
    for number, player, at in played.values_list("seat", "player", "round__at"):
        seat = latest.get((number, player))
        if not (seat and seat.until and at - seat.until <= LONGEST_PAUSE):
            seat = Seat(table_id=table, day=day, number=number, player=player, since=at)
            seats.append(seat)
            latest[number, player] = seat
        seat.until = at
    return seats


def redo_day(table: str, day: date) -> None:
    Seat.objects.filter(table=table, day=day).delete()
    Seat.objects.bulk_create(of_day(table, day))
