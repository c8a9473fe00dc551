"""The floor as it stands. Every open floor view asks for this each few seconds: keep it cheap."""

import json
from datetime import date, datetime, timedelta
from typing import Final, NamedTuple

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from casino.seen import check
from paigow.documents import Json
from paigow.rules import RuleSet
from paigow.table_limits import Limits
from payouts import bookings, figures
from payouts.query import Query
from pit import findings
from pit.models import Dismissal
from tables.models import Payment, RefusedStep, Round, Step, Table, stored_rules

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
    banks: bool
    taken: bool = False
    wager_cents: int | None = None
    player: str = ""


class Nameplate(NamedTuple):
    """The part of a tile that play does not change, which is drawn once and kept."""

    code: str
    name: str
    dealer_username: str | None
    dealer_name: str | None
    rules_id: str
    posted: str | None  # `Table.limits`, as JSON

    @property
    def dealer(self) -> str:
        username, name = self.dealer_username, self.dealer_name or ""
        return Staff(username=username, name=name).label if username else ""

    @property
    def game(self) -> str:
        return stored_rules(self.rules_id).title

    @property
    def limits(self) -> Limits:
        return Table(rules_id=self.rules_id, limits=json.loads(self.posted or "null")).next_limits


class Tile(NamedTuple):
    """All that a tile is drawn from, in plain values: two that are equal look the same."""

    code: str
    name: str
    dealer_username: str | None
    dealer_name: str | None
    summary: str  # as JSON, which only a tile that is drawn needs to read
    calling: bool
    silent: bool
    # Only where players are seated, and a tablet that was working has stopped answering.
    quiet_since: datetime | None
    quiet_minutes: int
    rounds_today: int
    rounds_last_hour: int
    win_cents: int | None  # None while it holds the round of its reader's second look
    findings: int
    posted: str | None

    @property
    def felt(self) -> Json:
        """See `tables.live.summary`."""
        return dict(json.loads(self.summary))

    @property
    def nameplate(self) -> Nameplate:
        dealer = self.dealer_username, self.dealer_name
        return Nameplate(self.code, self.name, *dealer, self.felt["rules"], self.posted)

    @property
    def rules(self) -> RuleSet:
        return stored_rules(self.felt["rules"])

    @property
    def stage(self) -> str:
        felt = self.felt
        return _STAGES.get(felt["stage"], "") if felt["seats"] else "No players"

    @property
    def chairs(self) -> list[SeatOnFloor]:
        felt = self.felt
        taken = {seat: (True, wager, player) for seat, wager, player in felt["seats"]}
        return [
            SeatOnFloor(seat, seat == felt["banker"], *taken.get(seat, ()))
            for seat in range(1, stored_rules(felt["rules"]).seats + 1)
        ]


def tiles(staff: Staff, hidden_round: str | None, day: date, now: datetime) -> list[Tile]:
    today = figures.read(Query(day, day), [figures.ROUNDS, figures.RECORDED], "table")
    wins = {code: sums["recorded"] for (code,), sums in today.items()}
    # Subtracting the hidden round would reveal it to a reviewer who had just seen the total.
    hidden = bookings.hidden(Query(day, day, hidden_round=hidden_round))
    withheld = {booking.table for booking in hidden}
    recent = Round.objects.filter(at__range=(now - timedelta(hours=1), now))
    pace = dict(recent.order_by().values_list("table").annotate(count=Count("*")))
    unresolved = findings.tickets_for(staff).filter(state__in=findings.UNRESOLVED)
    waiting = dict(unresolved.order_by().values_list("table").annotate(count=Count("*")))
    in_service = Table.objects.filter(is_active=True).values_list(
        "code",
        "name",
        "dealer__username",
        "dealer__name",
        Cast("summary", TextField()),
        "rules",
        "called_at",
        Cast("limits", TextField()),
    )
    unheard = Table.objects.filter(Q(seen_at=None) | Q(seen_at__lt=now - QUIET_AFTER))
    silent = dict(unheard.values_list("code", "seen_at"))
    found = []
    for code, name, username, dealer, stored, rules, called_at, posted in in_service:
        # A table has no summary only if its steps are too damaged to replay.
        summary = stored or json.dumps({"rules": rules, "banker": None, "seats": []})
        quiet_since = silent[code] if code in silent and json.loads(summary)["seats"] else None
        found.append(
            Tile(
                *(code, name, username, dealer, summary),
                calling=called_at is not None,
                silent=code in silent,
                quiet_since=quiet_since,
                quiet_minutes=(now - quiet_since) // timedelta(minutes=1) if quiet_since else 0,
                rounds_today=today[code,]["rounds"] if (code,) in today else 0,
                rounds_last_hour=pace.get(code, 0),
                win_cents=None if code in withheld else wins.get(code, 0),
                findings=waiting.get(code, 0),
                posted=posted,
            )
        )
    return found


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
