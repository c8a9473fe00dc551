"""Closing the gaming day. From then on its reports never change."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import House
from paigow import money
from paigow.errors import Conflict
from payouts import carried, days, figures, pending_drops, prizes, reconciliation, transfers
from payouts.models import Account, Booking, ClosedDay, Total
from payouts.new_history import NewHistory
from payouts.query import Query
from payouts.reconciliation import Status, TableDay

ATTEMPTS = 5


class Problem(NamedTuple):
    text: str
    url: str = ""


class ChecklistItem(NamedTuple):
    title: str
    problems: list[Problem]
    blocks: bool = False  # or else the day can be closed over it, with a reason


def open_days(day: date) -> Query:
    """All that closing `day` would close."""
    last = days.closed_through()
    return Query(last + timedelta(days=1) if last else date.min, day)


class DayReview(NamedTuple):
    """What a person signs for by closing a day."""

    checks: list[ChecklistItem]
    shown: object  # for `seen`: the checklist, and every figure that may be seen before the close


def review(day: date) -> DayReview:
    query, house = open_days(day), House.get()
    lines = reconciliation.table_days(query) if house.chip_counts else []
    checks = [*_checklist(query, house, lines), *_unsealed_checks(day)]
    shown = {
        "checks": checks,
        "tables": [_shown_of(line) for line in lines],
        "rake": list(figures.read(query, figures.RAKE, "day", "table").items()),
    }
    return DayReview(checks, shown)


def checklist(day: date) -> list[ChecklistItem]:
    return review(day).checks


def _shown_of(line: TableDay) -> list[object]:
    amounts = [line.slips, line.drop, line.variance, line.explanations] if line.is_reckoned else []
    return [line.day, line.table, line.status_text, line.is_drop_alone and line.drop, *amounts]


def _checklist(query: Query, house: House, lines: list[TableDay]) -> list[ChecklistItem]:
    checks = [
        ChecklistItem("Every round's payment is confirmed", list(_unconfirmed(query)), blocks=True),
        ChecklistItem("Every paper slip is imported", list(_on_paper(query))),
        *_held_prizes(query),
    ]
    if not house.chip_counts:
        return checks

    def tables(*statuses: Status) -> list[Problem]:
        return [_table_problem(line) for line in lines if line.status in statuses]

    return [
        ChecklistItem("Every table has its closer", tables(Status.OPEN), blocks=True),
        *checks,
        *_transfers(query, house),
        ChecklistItem("Every table in play was counted", tables(Status.UNCOUNTED)),
        ChecklistItem("Every drop is entered", tables(Status.DROP_DUE, Status.EARLIER_DROP_DUE)),
        ChecklistItem("Every variance over the threshold is explained", tables(Status.UNEXPLAINED)),
    ]


def close(day: date, by: str, reason: str = "", seen_review: str | None = None) -> ClosedDay:
    """Closes `day`, and any open day before it.

    A `reason` closes it over whatever on the checklist does not block. `seen_review` is the
    fingerprint of the `review` that its signer had before them.

    Play goes on while the checklist is worked out. The tables wait only while the day is sealed,
    and if anything was booked for it in between, it is all worked out again.
    """
    for _ in range(ATTEMPTS):
        if closed := days.closing_of(day):
            if seen_review and (closed.day, closed.by, closed.reason) == (day, by, reason):
                return closed  # the same form, sent again
            raise Conflict("day-closed", f"{day} is already closed.")
        since = NewHistory(open_days(day))
        others = _unsealed_checks(day)
        closed = _closing(day, by, reason, seen_review)
        with locks.locked_transaction(closing_day=True):
            if not since.changes_the_days() and others == _unsealed_checks(day):
                closed.at, closed.heads = timezone.now(), since.heads()
                chain.seal(chain.PROPERTY, f"close of {day}", [closed])
                return closed
    raise Conflict(
        "day-still-changing",
        f"{day} was not closed, because more is still being booked on it. Try again.",
    )


def _closing(day: date, by: str, reason: str, seen_review: str | None) -> ClosedDay:
    """Unsaved, and without its time and heads."""
    house = House.get()
    if day > days.today(house):
        raise Conflict("day-not-begun", f"{day} has not begun.")
    checks, shown = review(day)
    seen.check(seen_review, shown, "The checklist or a figure")
    waived = []
    for check in checks:
        if check.blocks and check.problems:
            raise Conflict("close-blocked", f"{day} cannot be closed: {check.problems[0].text}.")
        waived += [problem.text for problem in check.problems]
    if waived and not reason:
        raise Conflict(
            "close-needs-reason",
            f"{waived[0]}. Put that right, or give a reason to close all the same.",
        )
    return ClosedDay(
        day=day,
        by=by,
        threshold_cents=house.variance_threshold_cents,
        waived=waived,
        reason=reason,
        carried=[one.to_json() for one in carried.add_up(carried.from_history(open_days(day)))],
    )


def drop_import_checks(day: date) -> list[ChecklistItem]:
    files = pending_drops.waiting().filter(filed_on__lte=day).values_list("file", flat=True)
    unfinished = [
        Problem(f"The import of {file} is still being booked")
        for file in files.order_by("file").distinct()
    ]
    refused = [
        Problem(f"{row}, from {row.file}, was not booked")
        for row in pending_drops.refused().filter(filed_on__lte=day)
    ]
    checks = [
        ChecklistItem("Every drop file is booked to its end", unfinished, blocks=True),
        ChecklistItem("Every count in a drop file was taken", refused),
    ]
    return [check for check in checks if check.problems]


def _unsealed_checks(day: date) -> list[ChecklistItem]:
    """What they look at is not history, so `NewHistory` would not see it change."""
    return [item for path in settings.CHUNG_CLOSE_CHECKS for item in import_string(path)(day)]


def _held_prizes(query: Query) -> list[ChecklistItem]:
    """A prize is listed at every close until it is paid, because its player is still owed it."""
    ever = Total.objects.filter(name=Account.PRIZES_HELD, day__lte=query.last)
    holds = Booking.objects.filter(
        event=Booking.Event.HOLD, day__in=set(ever.values_list("day", flat=True))
    )
    tables = dict(holds.values_list("round_id", "table"))
    problems = [
        Problem(
            f"A prize of {money.dollars(cents)} for seat {seat} of round {round_id} at "
            f"{tables[round_id]} is still held for its tax paperwork",
            reverse("pit:round", args=[round_id]),
        )
        for (round_id, seat, _), cents in sorted(prizes.still_held(tables).items())
        if cents
    ]
    return [ChecklistItem("Every held prize is paid", problems)] if problems else []


def _transfers(query: Query, house: House) -> list[ChecklistItem]:
    problems = [
        Problem(f"{one.title} ({one.transfer}) is {one.status.lower()}", one.url)
        for one in transfers.unfinished(through=query.last)
    ]
    item = ChecklistItem("Every fill and credit has been received", problems)
    return [item] if problems or house.cage_steps else []


def _table_problem(line: TableDay) -> Problem:
    shifts = f" for {' or '.join(line.shifts_due)}" if line.shifts_due else ""
    what = {
        Status.OPEN: "is still open",
        Status.UNCOUNTED: "has no chip count",
        Status.DROP_DUE: f"has no drop{shifts}",
        Status.EARLIER_DROP_DUE: f"cannot be checked until the drop of {line.awaits_drop_of} is in",
        Status.UNEXPLAINED: f"has a variance of {money.dollars(line.variance)}",
    }
    return Problem(f"{line.table} on {line.day} {what[line.status]}", line.url)


def _unconfirmed(query: Query) -> Iterator[Problem]:
    for day, table in figures.read(query, [figures.UNCONFIRMED], "day", "table"):
        settled = Booking.objects.filter(day=day, table=table, event=Booking.Event.SETTLE)
        for round_id in _lacking(settled, Booking.Event.PAY).values_list("round_id", flat=True):
            url = reverse("pit:round", args=[round_id])
            yield Problem(f"Round {round_id} at {table} is settled but not confirmed as paid", url)


def _on_paper(query: Query) -> Iterator[Problem]:
    slips = Booking.objects.filter(event=Booking.Event.SLIP, **query.where())
    for slip in _lacking(slips, Booking.Event.SETTLE).order_by("table", "link"):
        yield Problem(f"Round {slip.round_id} at {slip.table} is still only on its paper slip")


def _lacking(bookings: QuerySet[Booking], event: str) -> QuerySet[Booking]:
    return bookings.exclude(
        Exists(Booking.objects.filter(round_id=OuterRef("round_id"), event=event))
    )
