"""The rounds behind a figure, added up from the ledger itself."""

from collections.abc import Iterator
from dataclasses import replace

from django.db.models import Prefetch, Q
from django.urls import reverse

from casino.models import Role
from paigow.errors import BadInput
from payouts import bookings, figures, ledger
from payouts.figures import Figure
from payouts.models import Booking, Entry
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up

# Past this, a page leads to the rounds through their days and tables.
ROUNDS_ON_A_PAGE = 2_000
ROUNDS_IN_AN_EXPORT = 200_000

BOOKING_COLUMNS = (
    Column("round", "Round", ColumnKind.TEXT),
    Column("day", "Gaming day", ColumnKind.DAY),
    Column("at", "Time", ColumnKind.TIME),
    Column("table", "Table", ColumnKind.TEXT),
    Column("dealer", "Dealer", ColumnKind.TEXT),
)


def booking_row(booking: Booking, **cells: object) -> Row:
    where = {name: getattr(booking, name) for name in ("day", "at", "table", "dealer")}
    links = {"round": reverse("pit:round", args=[booking.round_id])} if booking.round_id else {}
    return Row({"round": booking.round_id, **where, **cells}, links)


def describe(booking: Booking) -> str:
    """What sets a booking apart from a round that was settled as it was played."""
    words = booking.get_event_display()
    if booking.event == Booking.Event.SETTLE and booking.late:
        words = "Entered late"
    return f"{words}, for {booking.played_on}" if booking.is_adjustment else words


class Drilldown(Report):
    name = "rounds"
    url_name = "payouts:behind"
    title = "Rounds behind a figure"
    about = "Every ledger booking that adds to this figure."
    roles = (Role.ACCOUNTING, Role.PIT)
    filters = ("figure", *Report.filters, "bet")
    headline = ("amount",)

    def choices(self, name: str) -> dict[str, str] | None:
        if name != "figure":
            return None
        # The other figures belong to reports that only accounting may open.
        in_pit = self.reader and self.reader.role == Role.PIT
        return {
            one.key: one.label
            for one in (figures.RAKE + figures.TIPS if in_pit else figures.BY_KEY.values())
        }

    def title_for(self, query: Query) -> str:
        return f"{_figure(query).label}, round by round"

    def is_long(self, query: Query) -> bool:
        return figures.total_of(query, figures.ROUNDS) > ROUNDS_ON_A_PAGE

    def to_date(self, query: Query) -> dict[str, Row]:
        return {}

    def on_screen(self, query: Query) -> Sheet:
        one_day = query.first == query.last
        if not self.is_long(query) or (one_day and "table" in query.filters):
            return self.sheet(query)
        sheet = figures.sheet_of(replace(query, by="table" if one_day else "day"), [_figure(query)])
        sheet.notes.append("Open a line to reach its rounds. An export lists them all.")
        return sheet

    def sheet(self, query: Query) -> Sheet:
        figure = _figure(query)
        if (rounds := figures.total_of(query, figures.ROUNDS)) > ROUNDS_IN_AN_EXPORT:
            raise BadInput(
                "export-too-large",
                f"That is {rounds:,} rounds, and an export lists at most {ROUNDS_IN_AN_EXPORT:,}. "
                "Choose fewer days or one table.",
            )
        columns = [
            *BOOKING_COLUMNS,
            Column("banked", "Banked by", ColumnKind.TEXT),
            Column("event", "Booking", ColumnKind.TEXT),
            Column("amount", figure.label, figure.kind),
        ]
        rows = list(self._rows(query, figure, rounds))
        return Sheet(columns, rows, add_up(columns, rows), caveats=query.caveats)

    def _rows(self, query: Query, figure: Figure, rounds: int) -> Iterator[Row]:
        accounts = {name.rstrip("/") for name in figure.names}
        entries = Entry.objects.filter(Q(debit__in=accounts) | Q(credit__in=accounts))
        found = Booking.objects.filter(**query.where())
        if query.hidden_round:
            found = found.exclude(round_id=query.hidden_round)
        if figure.counts_play:
            found = found.exclude(pk__in=bookings.restating_earlier_days(query))
        found = found.prefetch_related(Prefetch("entries", entries))
        in_order = found.order_by("day", "table", "link", "-event")
        bet = query.filters.get("bet", "")
        for number, booking in enumerate(in_order.iterator(chunk_size=500)):
            self.progress(number, 2 * rounds)  # a round is booked when settled, and when paid
            amount = figure.of(ledger.sums(booking, booking.entries.all()), booking.banked, bet)
            if amount:
                event = describe(booking)
                yield booking_row(booking, banked=booking.banked, event=event, amount=amount)


def _figure(query: Query) -> Figure:
    return figures.BY_KEY[query.filters["figure"]]
