"""The floor as it stands. Every open floor view asks for this each few seconds: keep it cheap."""

from collections import Counter
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from casino.seen import check
from paigow.felt.state import Felt, Place
from payouts import bookings, figures
from payouts.query import Query
from pit import access, findings
from pit.models import Dismissal
from tables.live import play
from tables.models import Payment, RefusedStep, Round, Step, Table

# An open tablet is heard from about every 20 seconds.
QUIET_AFTER: Final = timedelta(seconds=60)
_STAGES: Final = {
    "bets": "Taking bets",
    "dice": "Rolling again",
    "cards": "Cards out",
    "settled": "Paying",
}


class SeatOnFloor(NamedTuple):
    seat: int
    place: Place | None
    banks: bool


@dataclass(frozen=True)
class Tile:
    table: Table
    felt: Felt
    rounds_today: int
    rounds_last_hour: int
    win_cents: int | None  # None while it holds the round of its reader's second look
    findings: int
    silent: bool

    @property
    def in_play(self) -> bool:
        return bool(self.felt.seats)

    @property
    def gone_quiet(self) -> bool:
        """Players are seated, and a tablet that was working has stopped answering."""
        return self.silent and self.in_play and self.table.seen_at is not None

    @property
    def stage(self) -> str:
        return _STAGES.get(self.felt.stage, "") if self.in_play else "No players"

    @property
    def chairs(self) -> list[SeatOnFloor]:
        felt = self.felt
        seats = range(1, felt.rules.seats + 1)
        return [SeatOnFloor(seat, felt.seats.get(seat), seat == felt.bank_seat) for seat in seats]


def tiles(staff: Staff, day: date, now: datetime) -> list[Tile]:
    felts = play.all_felts()
    today = figures.read(Query(day, day), [figures.ROUNDS, figures.RECORDED], "table")
    wins = {code: sums["recorded"] for (code,), sums in today.items()}
    # Subtracting the hidden round would reveal it to a reviewer who had just seen the total.
    hidden = bookings.hidden(Query(day, day, hidden_round=access.hidden_from(staff)))
    withheld = {booking.table for booking in hidden}
    recent = Round.objects.filter(at__range=(now - timedelta(hours=1), now))
    pace = Counter(recent.values_list("table", flat=True))
    unresolved = findings.tickets_for(staff).filter(state__in=findings.UNRESOLVED)
    waiting = dict(unresolved.order_by().values_list("table").annotate(count=Count("*")))
    return [
        Tile(
            table=table,
            felt=felts[table.code],
            rounds_today=today.get((table.code,), Counter())["rounds"],
            rounds_last_hour=pace[table.code],
            win_cents=None if table.code in withheld else wins.get(table.code, 0),
            findings=waiting.get(table.code, 0),
            silent=table.seen_at is None or now - table.seen_at > QUIET_AFTER,
        )
        for table in Table.objects.filter(code__in=felts).select_related("dealer")
    ]


def house_win_cents(tiles: list[Tile]) -> int | None:
    wins = [tile.win_cents for tile in tiles if tile.win_cents is not None]
    return sum(wins) if len(wins) == len(tiles) else None


def calls() -> QuerySet[Table]:
    """The tables that are calling the floor, the longest wait first."""
    return Table.objects.exclude(called_at=None).select_related("dealer").order_by("called_at")


def answer_call(code: str, seen: str) -> None:
    """A call that a colleague has answered needs nothing more. A newer one must stand."""
    with locks.locked_transaction(code):
        if called_at := Table.get(code).called_at:
            check(seen, called_at, f"Table {code}'s call")
        Table.objects.filter(code=code).update(called_at=None)


def awaited_slips() -> QuerySet[Step]:
    """The steps that left a round on a paper slip which nobody has imported yet."""
    # The round may have been settled before it went to paper, and then only its payment is missing.
    booked = Subquery(Payment.objects.filter(pk=OuterRef("round_id")).values("pk"))
    slips = Step.objects.filter(kind="slip").alias(booked=booked)
    return slips.filter(booked__isnull=True).order_by("at")


def refused_steps(hidden_round: str | None) -> QuerySet[RefusedStep]:
    """Those that no pit boss has marked as seen, the latest first."""
    unseen = RefusedStep.objects.filter(dismissal=None)
    return unseen.exclude(round_id=hidden_round or "").order_by("-at")


def dismiss(step: RefusedStep, staff: Staff) -> None:
    with locks.locked_transaction(step.table_id):
        if not Dismissal.objects.filter(step=step).exists():
            row = Dismissal(step=step, by=staff.username, at=timezone.now())
            chain.seal(step.table_id, f"round {step.round_id}", [row])
