"""Divides tables' days by shift or by game, as far as their chip counts allow.

Only a count can say what a table won, so nothing is shared out by guesswork. What the counts do
not tell apart stays together under a name that says so, and the parts add up to the whole.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from django.db.models import Q, QuerySet, Sum

from payouts import carried, figures, ledger, tray_sessions
from payouts.models import Booking, ChipSlip, Drop, Entry
from payouts.query import Query
from payouts.reconciliation import TableDay
from payouts.tray_sessions import LinkRange

NOT_BY_SHIFT = "Not counted by shift"
NO_GAME = "No rounds recorded"

_Key = tuple[date, str]


def by_game(query: Query, lines: Sequence[TableDay]) -> Iterator[tuple[str, TableDay]]:
    """A day on which a table dealt two games goes under both names together."""
    first = min((line.adjusts or line.day for line in lines), default=query.first)
    games: dict[_Key, list[str]] = defaultdict(list)
    played = figures.read(replace(query, first=first), [figures.ROUNDS], "day", "table", "game")
    for (day, table, game), sums in played.items():
        if sums["rounds"] > 0:
            games[day, table].append(game)
    for line in lines:
        yield " + ".join(games[line.adjusts or line.day, line.table]) or NO_GAME, line


def by_shift(query: Query, lines: Sequence[TableDay]) -> Iterator[tuple[str, TableDay]]:
    slips: dict[_Key, list[ChipSlip]] = defaultdict(list)
    for slip in ChipSlip.objects.filter(voiding__isnull=True, **query.where()):
        slips[slip.day, slip.table].append(slip)
    drops: dict[_Key, Counter[str | None]] = defaultdict(Counter)
    for drop in Drop.objects.filter(**query.where()):
        if drop.played_on == drop.day:
            drops[drop.day, drop.table][drop.shift] += drop.change_cents
    spans: dict[str, list[LinkRange]] = {}
    for line in lines:
        key = (line.day, line.table)
        is_known = line.is_reckoned and not line.is_adjustment
        sessions = _sessions_by_shift(slips[key], drops[key]) if is_known else {}
        if not sessions:
            yield NOT_BY_SHIFT, line
            continue
        if list(sessions.values()) == [{slip.session for slip in slips[key]}]:
            yield next(iter(sessions)), line
            continue
        if line.table not in spans:
            spans[line.table] = tray_sessions.spans(line.table, query.first)
        parts = {}
        for shift, numbers in sessions.items():
            parts[shift] = _part(line, [s for s in slips[key] if s.session in numbers])
            parts[shift].drop = drops[key][shift]
            _add_play(parts[shift], numbers, spans[line.table])
        yield from parts.items()
        rest = _rest(line, list(parts.values()))
        if any(rest.slips.values()) or rest.drop or rest.rake or rest.booked or rest.off_tray:
            yield NOT_BY_SHIFT, rest


def _sessions_by_shift(slips: list[ChipSlip], drops: Counter[str | None]) -> dict[str, set[int]]:
    """The sessions of each shift that has its own opener, closer and drop."""
    through = {s.session: s.shifts or [] for s in slips if s.kind == ChipSlip.Kind.CLOSER}
    touched = {shift for shifts in through.values() for shift in shifts}
    boxes_agree = all(shift in touched for shift, cents in drops.items() if cents)
    is_one_box = None in drops and len(touched) == 1
    if not all(through.values()) or not (is_one_box or (boxes_agree and None not in drops)):
        return {}
    shared = {shift for shifts in through.values() if len(shifts) > 1 for shift in shifts}
    return {
        shift: {session for session, shifts in through.items() if shift in shifts}
        for shift in sorted(touched - shared)
        if is_one_box or shift in drops
    }


def _part(line: TableDay, slips: list[ChipSlip]) -> TableDay:
    sums: Counter[str] = Counter()
    for slip in slips:
        sums[slip.kind] += slip.cents
    return TableDay(line.day, line.table, was_counted=True, slips=dict(sums), part_of=line)


def _rest(line: TableDay, parts: list[TableDay]) -> TableDay:
    rest = _part(line, [])
    rest.slips = {kind: line.chips(kind) - sum(p.chips(kind) for p in parts) for kind in line.slips}
    rest.drop = (line.drop or 0) - sum(part.drop or 0 for part in parts)
    rest.rake = line.rake - sum(part.rake for part in parts)
    rest.booked = line.recorded - sum(part.recorded for part in parts)
    rest.off_tray = line.off_tray - sum(part.off_tray for part in parts)
    return rest


def _add_play(part: TableDay, sessions: set[int], spans: list[LinkRange]) -> None:
    """The rounds whose chips these sessions hold, as they stood when their day was closed."""
    booked = Booking.objects.filter(chain=part.table)
    if (heads := carried.heads_at_close(part.day)) is not None:
        booked = booked.filter(link__lte=heads.get(part.table, 0))
    for span in (span for span in spans if span.session in sessions):
        during = booked.filter(link__gt=span.opened_link, link__lt=span.closed_link)
        live = during.filter(event=Booking.Event.SETTLE, late=False).values("round_id")
        sums = _sums(booked.filter(round_id__in=live))
        sums.update(_sums(booked.filter(round_id__in=_late_rounds(span, spans, booked, during))))
        part.booked += figures.RECORDED.of(sums, "")
        part.rake += figures.BY_KEY["rake"].of(sums, "")
        part.off_tray += figures.PRIZES_OFF_TRAY.of(_sums(during.filter(day=part.day)), "")


def _late_rounds(
    span: LinkRange, spans: list[LinkRange], booked: QuerySet[Booking], during: QuerySet[Booking]
) -> list[str]:
    """The ids of the imported rounds that were played in `span`."""
    on_paper = {slip.round_id: slip for slip in during.filter(event=Booking.Event.SLIP)}
    near = Q(link__gt=span.opened_link, at__range=(span.opened_at, span.closed_at))
    late = booked.filter(event=Booking.Event.SETTLE, late=True)
    found = [
        *late.filter(near | Q(link__range=(span.opened_link, span.closed_link))),
        *late.filter(round_id__in=list(on_paper)),
    ]
    ids = {settled.round_id for settled in found}
    noted = booked.filter(event=Booking.Event.SLIP, round_id__in=ids - on_paper.keys())
    on_paper |= {slip.round_id: slip for slip in noted}
    return [
        settled.round_id
        for settled in found
        if tray_sessions.span_of(settled, on_paper.get(settled.round_id), spans) is span
    ]


def _sums(bookings: QuerySet[Booking]) -> Counter[str]:
    alike = Entry.objects.filter(booking__in=bookings).values_list("debit", "credit", "bet")
    entries = [
        Entry(debit=debit, credit=credit, bet=bet, cents=int(cents))
        for debit, credit, bet, cents in alike.annotate(Sum("cents"))
    ]
    return ledger.sums(Booking(), entries)
