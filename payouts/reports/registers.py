"""Reports that list single events. Such events are few, however many rounds are played."""

from collections.abc import Iterator
from typing import TypeAlias

from django.db.models import F
from django.urls import reverse

from casino.models import House
from paigow import money
from payouts import bookings, days
from payouts.drop import Kinds
from payouts.models import Booking, ChipSlip, Drop, TaxFlag
from payouts.query import Query
from payouts.reports.base import Report
from payouts.reports.drilldown import BOOKING_COLUMNS, booking_row, describe
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up

_NOTE = Column("note", "Note", ColumnKind.TEXT)
_Linked: TypeAlias = tuple[int, Row]  # a row, after its place in its table's chain


class _Register(Report):
    def total(self, query: Query) -> Row:
        return self.total_by_adding(query)


class FillsAndCredits(_Register):
    name = "slips"
    url_name = "payouts:slips"
    title = "Fills and credits"
    about = "Every numbered slip, void ones included."
    empty = "No fill or credit was signed for these days and filters."
    filters = ("table",)
    headline = ("fill", "credit")
    needs_chip_counts = True

    def sheet(self, query: Query) -> Sheet:
        columns = [
            Column("slip", "Slip", ColumnKind.TEXT),
            *BOOKING_COLUMNS[1:],
            Column("pit_boss", "Pit boss", ColumnKind.TEXT),
            Column("fill", "Fills"),
            Column("credit", "Credits"),
            _NOTE,
        ]
        slips = ChipSlip.objects.filter(kind__in=("fill", "credit"), **query.where())
        rows = []
        for slip in slips.select_related("voiding", "transfer_step__transfer").order_by(
            "day", "-kind", "number"
        ):
            row = _slip_row(slip, "slip", pit_boss=slip.pit_boss, note=slip.note)
            if hasattr(slip, "transfer_step"):
                row.links["note"] = reverse(
                    "payouts:transfer", args=[slip.transfer_step.transfer_id]
                )
                row.cells["note"] = str(slip.transfer_step.transfer)
            if slip.is_void:
                row.cells["note"] = f"Void, was {money.dollars(slip.cents)}: {slip.voiding.reason}"
            else:
                row.cells[slip.kind] = slip.cents
            rows.append(row)
        return Sheet(columns, rows, add_up(columns, rows))


class Drops(_Register):
    name = "drop"
    url_name = "payouts:drop"
    title = "Drop"
    about = "Every count of the drop, by day or by shift. A recount shows what it changed."
    empty = "No drop was entered for these days and filters."
    filters = ("table", "shift")
    headline = ("drop",)
    needs_chip_counts = True

    def choices(self, name: str) -> dict[str, str] | None:
        if name != "shift":
            return None
        counted = Drop.objects.exclude(shift=None).values_list("shift", flat=True).distinct()
        return {shift: shift for shift in (*days.shifts(House.get()), *filter(None, counted))}

    def sheet(self, query: Query) -> Sheet:
        columns = [
            Column("day", "Gaming day", ColumnKind.DAY),
            Column("table", "Table", ColumnKind.TEXT),
            Column("shift", "Shift", ColumnKind.TEXT),
            Column("at", "Entered", ColumnKind.TIME),
            Column("by", "By", ColumnKind.TEXT),
            Column("drop", "Drop"),
            _NOTE,
        ]
        rows = []
        for drop in Drop.objects.filter(**query.where()).order_by("day", "table", "link"):
            note = ": ".join(filter(None, (change_made_by(drop), drop.reason)))
            shift = drop.shift or "Whole day"
            rows.append(_drop_row(drop, "drop", shift=shift, by=drop.by, note=note))
            rows[-1].cells |= _change_by_kind(drop)
        if any("cash" in row.cells for row in rows):
            columns[-1:-1] = map(Column, Kinds._fields, Kinds.labels())
        return Sheet(columns, rows, add_up(columns, rows))


class Tax(_Register):
    name = "tax"
    url_name = "payouts:tax"
    title = "Tax flags"
    about = "Payouts that the rules flag for tax paperwork. A reversal repeats one, negated."
    empty = "No payout was flagged for these days and filters."
    filters = ("table", "dealer", "shift", "game")
    headline = ("win",)

    def sheet(self, query: Query) -> Sheet:
        columns = [
            *BOOKING_COLUMNS,
            Column("seat", "Seat", ColumnKind.TEXT),
            Column("player", "Player", ColumnKind.TEXT),
            Column("bet", "Side bet", ColumnKind.TEXT),
            Column("event", "Booking", ColumnKind.TEXT),
            Column("stake", "Stake"),
            Column("win", "Win"),
        ]
        # Filtered here, or the database may choose to walk the period's bookings instead.
        flags = [
            flag
            for flag in TaxFlag.objects.select_related("booking").order_by("id")
            if query.covers(flag.booking)
        ]
        rows = [
            booking_row(
                flag.booking,
                seat=str(flag.seat),
                player=flag.player,
                bet=flag.bet,
                event=describe(flag.booking),
                stake=flag.stake_cents,
                win=flag.win_cents,
            )
            for flag in flags
        ]
        return Sheet(columns, rows, add_up(columns, rows))


class Corrections(_Register):
    name = "corrections"
    url_name = "payouts:corrections"
    title = "Voids and corrections"
    about = "Void rounds and hands, corrections, late rounds of closed days, and changed counts."
    empty = "Nothing was voided or corrected for these days and filters."
    filters = ("table",)
    headline = ("recorded", "drop")

    def sheet(self, query: Query) -> Sheet:
        columns = [
            Column("round", "Round or slip", ColumnKind.TEXT),
            *BOOKING_COLUMNS[1:4],
            Column("event", "What", ColumnKind.TEXT),
            Column("recorded", "Change to recorded win"),
            Column("drop", "Change to drop"),
            _NOTE._replace(label="Reason"),
        ]
        linked = [*_bookings(query), *_counts(query), *_drops(query)]
        linked.sort(key=lambda one: (one[1].cells["day"], one[1].cells["table"], one[0]))
        rows = [row for _, row in linked]
        return Sheet(columns, rows, add_up(columns, rows))


def _bookings(query: Query) -> Iterator[_Linked]:
    unusual = bookings.unusual(query).annotate(win=bookings.RECORDED_WIN)
    for booking in unusual.order_by("link", "-event"):
        settled = booking.event == Booking.Event.SETTLE
        if booking.is_adjustment or (booking.memo and not settled):
            if booking.win or booking.event not in (Booking.Event.PAY, Booking.Event.SEED):
                event, win = describe(booking), int(booking.win)
                yield (
                    booking.link,
                    booking_row(booking, event=event, recorded=win, note=booking.memo),
                )
        elif booking.memo:
            event = "Void round" if booking.figures.get("voids") else "Void hand"
            yield booking.link, booking_row(booking, event=event, note=booking.memo)


def _counts(query: Query) -> Iterator[_Linked]:
    slips = ChipSlip.objects.filter(**query.where()).select_related("voiding")
    for slip in slips.filter(voiding__isnull=False):
        voiding = slip.voiding
        event = "Count corrected" if slip.is_count else f"Void, was {money.dollars(slip.cents)}"
        note = f"{voiding.reason} (signed by {voiding.dealer} and {voiding.pit_boss})"
        yield voiding.link, _slip_row(slip, "round", at=voiding.at, event=event, note=note)
    for slip in slips.filter(voiding__isnull=True).exclude(gap_cents=0):
        event = f"Differs from its closer by {money.dollars(slip.gap_cents)}"
        yield slip.link, _slip_row(slip, "round", event=event, note=slip.note)


def _drops(query: Query) -> Iterator[_Linked]:
    for drop in Drop.objects.filter(**query.where()).exclude(reason="", played_on=F("day")):
        note = f"{drop.reason} (by {drop.by})".strip()
        event = change_made_by(drop)
        yield drop.link, _drop_row(drop, "round", round="Drop", event=event, note=note)


def _change_by_kind(drop: Drop) -> dict[str, int]:
    """Like its total, a recount's kinds are shown as changes, so that the columns add up."""
    now, before = Kinds.of(drop), None
    if drop.reason:
        same_box = {"table": drop.table, "played_on": drop.played_on, "shift": drop.shift}
        before = Kinds.of(Drop.objects.filter(link__lt=drop.link, **same_box).latest("link"))
    if now is None and before is None:
        return {}
    new, old = now or Kinds(0, 0, 0), before or Kinds(0, 0, 0)
    return {kind: a - b for kind, a, b in zip(Kinds._fields, new, old, strict=True)}


def change_made_by(drop: Drop) -> str:
    if drop.reason:
        return f"Recounted, for {drop.period}"
    return f"Entered late, for {drop.period}" if drop.played_on != drop.day else ""


def _drop_row(drop: Drop, linked: str, **cells: object) -> Row:
    where = {name: getattr(drop, name) for name in ("day", "at", "table")}
    url = reverse("payouts:table-day", args=[drop.played_on, drop.table])
    return Row({**where, "drop": drop.change_cents, **cells}, {linked: url})


def _slip_row(slip: ChipSlip, key: str, **cells: object) -> Row:
    where = {name: getattr(slip, name) for name in ("day", "at", "table", "dealer")}
    return Row({key: str(slip), **where, **cells}, {key: reverse("payouts:slip", args=[slip.id])})
