"""Money that is filed under one gaming day, while its chips are in another day's count.

No count is taken on the stroke of the hour, so it holds some of the next day's play. A correction
or a late round follows its chips too. If their day was closed by then, it is an adjustment.

This is worked out from history while a day is open, and is sealed with the day when it closes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import cache
from typing import NamedTuple, Self

from django.db.models import Q

from paigow.documents import Json
from payouts import bookings, days, figures, ledger, tray_sessions
from payouts.models import Booking, ClosedDay, Overrun, Total
from payouts.models.ledger import ADJUSTMENT
from payouts.query import Query
from payouts.tray_sessions import ONE_DAY

_ROUNDS_AT_ONCE = 500


class Carry(NamedTuple):
    table: str
    day: date  # where it is filed
    counted_on: date  # the day whose count holds its chips
    is_adjustment: bool  # that day was already closed
    rounds: int = 0
    win_cents: int = 0
    rake_cents: int = 0

    def to_json(self) -> Json:
        return self._asdict() | {"day": str(self.day), "counted_on": str(self.counted_on)}

    @classmethod
    def read(cls, stored: Json) -> Self:
        dates = {name: date.fromisoformat(stored[name]) for name in ("day", "counted_on")}
        return cls(**stored | dates)


class Carried(NamedTuple):
    """One booking's carry. It has no booking if it stands for an `Overrun`."""

    carry: Carry
    booking: Booking | None = None


def by_period(query: Query) -> Iterator[tuple[Query, list[Carry]]]:
    """Each run of the query's days that was closed together or is open, with its carries."""
    first = query.first
    if (through := days.first_release_closed()) and first <= through:
        part = replace(query, last=min(query.last, through))
        yield part, add_up(_as_first_released(part))
        first = through + ONE_DAY
    sealed = ClosedDay.objects.filter(day__gte=first).order_by("day")
    for last, stored in sealed.values_list("day", "carried").iterator():
        if first > query.last:
            return
        table = query.filters.get("table")
        carries = [Carry.read(one) for one in stored or () if table in (None, one["table"])]
        yield replace(query, first=first, last=min(query.last, last)), carries
        first = last + ONE_DAY
    if first <= query.last:
        part = replace(query, first=first)
        yield part, add_up(from_history(part))


def adjustments(query: Query) -> Iterator[Carried]:
    """What the adjustment lines of these days are made of."""
    query = replace(query, filters={k: v for k, v in query.filters.items() if k == "table"})
    through = days.first_release_closed() or date.min
    for found in (
        _as_first_released(replace(query, last=min(query.last, through))),
        from_history(query),
    ):
        yield from (
            one for one in found if one.carry.is_adjustment and query.has_day(one.carry.day)
        )


def add_up(found: Iterable[Carried]) -> list[Carry]:
    sums: dict[tuple[str, date, date, bool], list[int]] = defaultdict(lambda: [0, 0, 0])
    for carry, _ in found:
        sums[carry[:4]] = [a + b for a, b in zip(sums[carry[:4]], carry[4:], strict=True)]
    return [Carry(*key, *amounts) for key, amounts in sorted(sums.items()) if any(amounts)]


def from_history(query: Query) -> Iterator[Carried]:
    """Every booking that is carried out of these days or into them."""
    through = days.first_release_closed() or date.min
    heads_then = cache(heads_at_close)

    def came_after_close(booking: Booking, day: date) -> bool:
        heads = heads_then(day)
        return heads is not None and booking.link > heads.get(booking.table, 0)

    for settled, span, booked in _rounds_to_place(query):
        counted_on = span.day if span else settled.day
        if span is None and settled.late and came_after_close(settled, settled.played_on):
            counted_on = settled.played_on
        for booking in booked:
            moves = booking.day != counted_on and booking.day > through
            if moves and (query.has_day(booking.day) or query.has_day(counted_on)):
                missed = counted_on <= through or came_after_close(booking, counted_on)
                carry = _carry(booking, counted_on, missed)
                if booking.day != settled.day:
                    carry = carry._replace(rounds=0)  # see `bookings.restating_earlier_days`
                yield Carried(carry, booking)
    # The first release signed those days with their overruns. Only the rest is an adjustment.
    for overrun in Overrun.objects.filter(
        counted_on__lte=through, day__gt=through, **query.where()
    ):
        carry = _overrun(overrun)
        yield Carried(carry)
        yield Carried(Carry(*carry[:3], True, -carry.rounds, -carry.win_cents))


def _rounds_to_place(
    query: Query,
) -> Iterator[tuple[Booking, tray_sessions.LinkRange | None, list[Booking]]]:
    """Each round that may be carried: its settlement, its session and all its bookings."""
    onward = replace(query, last=date.max)
    unusual: dict[str, dict[str, date]] = defaultdict(dict)
    rows = (
        bookings.unusual(onward).exclude(round_id="").values_list("table", "round_id", "played_on")
    )
    for table, round_id, played_on in rows.filter(played_on__lte=query.last):
        unusual[table][round_id] = played_on
    eve = max(query.first, date.min + ONE_DAY) - ONE_DAY
    in_play = Total.objects.filter(**replace(onward, first=eve).where())
    for table in sorted({*unusual, *in_play.values_list("table", flat=True).distinct()}):
        spans = tray_sessions.spans(table, min([query.first, *unusual[table].values()]))
        last_before = max((n for n, span in enumerate(spans) if span.day < query.first), default=0)
        near = (span for span in spans[last_before:] if span.day - ONE_DAY <= query.last)
        ids = sorted(set(unusual[table]).union(*(span.rounds_of_other_days() for span in near)))
        for start in range(0, len(ids), _ROUNDS_AT_ONCE):
            some = Booking.objects.filter(round_id__in=ids[start : start + _ROUNDS_AT_ONCE])
            by_round: dict[str, list[Booking]] = defaultdict(list)
            for booking in some.prefetch_related("entries").order_by("link", "-event"):
                if booking.table == table:
                    by_round[booking.round_id].append(booking)
            for booked in by_round.values():
                events = {booking.event: booking for booking in booked}
                if settled := events.get(Booking.Event.SETTLE):
                    span = tray_sessions.span_of(settled, events.get(Booking.Event.SLIP), spans)
                    yield settled, span, booked


def heads_at_close(day: date) -> dict[str, int] | None:
    """The last link of each chain when `day` was closed. None while it is open."""
    if (closed := days.closing_of(day)) is None:
        return None
    return {chain: int(number) for chain, number, _ in (h.rsplit(":", 2) for h in closed.heads)}


def _carry(booking: Booking, counted_on: date, is_adjustment: bool) -> Carry:
    sums = ledger.sums(booking, booking.entries.all())
    wanted = (figures.ROUNDS, figures.RECORDED, figures.BY_KEY["rake"])
    amounts = (figure.of(sums, booking.banked) for figure in wanted)
    return Carry(booking.table, booking.day, counted_on, is_adjustment, *amounts)


def _as_first_released(query: Query) -> Iterator[Carried]:
    """Days that the first release closed keep the figures that they were signed with."""
    period = (query.first, query.last)
    overruns = Overrun.objects.filter(Q(day__range=period) | Q(counted_on__range=period))
    for overrun in overruns.filter(**query.filters):
        yield Carried(_overrun(overrun))
    late = bookings.unusual(query).filter(ADJUSTMENT).order_by("link", "-event")
    for booking in late.prefetch_related("entries").iterator(_ROUNDS_AT_ONCE):
        yield Carried(_carry(booking, booking.played_on, True)._replace(rake_cents=0), booking)


def _overrun(row: Overrun) -> Carry:
    return Carry(row.table, row.day, row.counted_on, False, row.rounds, row.win_cents)
