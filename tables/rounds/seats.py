"""`Seat` rows from rounds that came in whole. `tables.live.seating` has a tablet's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import islice
from typing import Final, NamedTuple, TypeAlias

from casino.db import sql
from paigow.deal import HOUSE
from tables.models import Round, Seat, Wager

# A player who is not seen in a seat for longer than this has left it.
LONGEST_PAUSE: Final = timedelta(minutes=20)

_DAYS_AT_ONCE: Final = 7
_FROM_OWN_SEAT: Final = (Wager.Kind.MAIN, Wager.Kind.BANK)

Sitter: TypeAlias = tuple[int, str]  # a seat's number, and its player


class _Stay(NamedTuple):
    since: datetime
    until: datetime
    stored: int | None = None  # its row's id


def sitters(wagers: Iterable[Wager]) -> list[Sitter]:
    """Who played one round from a seat."""
    own = (wager for wager in wagers if wager.kind in _FROM_OWN_SEAT and not wager.behind)
    return [(wager.seat, wager.player) for wager in own if wager.seat != HOUSE]


def extend(played: Iterable[tuple[Round, list[Sitter]]]) -> list[Seat]:
    """Carries on the rows of those who played again, and returns any new ones, unsaved."""
    by_day: dict[tuple[str, date], list[tuple[datetime, list[Sitter]]]] = defaultdict(list)
    for round, seated in played:
        by_day[round.table_id, round.day].append((round.at.astimezone(UTC), seated))
    replaced: list[int] = []
    lengthened: dict[datetime, list[Seat]] = defaultdict(list)
    new: list[Seat] = []
    for (table, day), rounds in by_day.items():
        times = [at for at, _ in rounds]
        stays: dict[Sitter, list[_Stay]] = defaultdict(list)
        near = sql.select(
            Seat,
            "WHERE table_id = %s AND day = %s AND until >= %s AND since <= %s",
            *(table, day, min(times) - LONGEST_PAUSE, max(times) + LONGEST_PAUSE),
        )
        for seat in near:
            stays[seat.number, seat.player].append(
                _Stay(seat.since, seat.until or seat.since, seat.pk)
            )
        for at, seated in rounds:
            for sitter in seated:
                replaced += _join(stays[sitter], at)
        now = {stay.stored: stay.until for theirs in stays.values() for stay in theirs}
        for seat in near:
            if (until := now.get(seat.pk)) and until != seat.until:
                seat.until = until
                lengthened[until].append(seat)
        new += [
            Seat(table_id=table, day=day, number=number, player=player, since=since, until=until)
            for (number, player), theirs in stays.items()
            for since, until, stored in theirs
            if not stored
        ]
    if replaced:
        Seat.objects.filter(pk__in=replaced).delete()
    for alike in lengthened.values():
        sql.update(alike, "until")
    return new


def _join(stays: list[_Stay], at: datetime) -> list[int]:
    """A late round can come before a stay, fall inside it, or join two. Gives the rows replaced."""
    earliest, latest = at - LONGEST_PAUSE, at + LONGEST_PAUSE
    near = [stay for stay in stays if stay.until >= earliest and stay.since <= latest]
    if not near:
        stays.append(_Stay(at, at))
        return []
    times = [at, *(time for stay in near for time in (stay.since, stay.until))]
    kept = next((stay.stored for stay in near if stay.since == min(times)), None)
    stays[:] = [*(stay for stay in stays if stay not in near), _Stay(min(times), max(times), kept)]
    return [stay.stored for stay in near if stay.stored and stay.stored != kept]


def of_days(table: str, days: Iterable[date]) -> Iterator[Seat]:
    """Unsaved: what `extend` leaves, in whatever order those days' rounds were booked."""
    whole = Round.objects.filter(table=table).exclude(source=Round.Source.TABLET)
    own = Wager.objects.filter(kind__in=_FROM_OWN_SEAT, behind=0).exclude(seat=HOUSE)
    days = iter(days)
    while some := list(islice(days, _DAYS_AT_ONCE)):
        rounds = whole.filter(day__in=some)
        seated: dict[str, list[Sitter]] = defaultdict(list)
        wagers = own.filter(round__in=rounds).values_list("round", "seat", "player")
        for id, number, player in wagers:
            seated[id].append((number, player))
        seats: list[Seat] = []
        latest: dict[tuple[date, int, str], Seat] = {}
        for id, day, at in rounds.order_by("at").values_list("id", "day", "at"):
            for number, player in seated[id]:
                seat = latest.get((day, number, player))
                if not (seat and seat.until and at - seat.until <= LONGEST_PAUSE):
                    seat = Seat(table_id=table, day=day, number=number, player=player, since=at)
                    seats.append(seat)
                    latest[day, number, player] = seat
                seat.until = at
        yield from seats


def redo_day(table: str, day: date) -> None:
    Seat.objects.filter(table=table, day=day).delete()
    Seat.objects.bulk_create(of_days(table, [day]))
