"""What imports have left to do: the rounds still to come, and those that the books refused."""

from datetime import date

from django.db.models import QuerySet
from django.utils import timezone

from casino.db import locks
from casino.models import Staff
from payouts.closing import ChecklistItem, Problem
from tables.models import Import, UnbookedRound

LISTED = 50


def waiting() -> QuerySet[UnbookedRound]:
    return UnbookedRound.objects.filter(resolved_at=None).select_related("of").order_by("pk")


def resolve(id: int, staff: Staff, note: str) -> None:
    """The row stays, with who dealt with it and how."""
    with locks.locked_transaction():
        signed = {"resolved_by": staff.username, "resolved_at": timezone.now()}
        UnbookedRound.objects.filter(pk=id, resolved_at=None).update(resolution=note, **signed)


def close_checks(day: date) -> list[ChecklistItem]:
    """They are on the checklist only while they have something to say."""
    unfinished = [
        Problem(f"The import of {of.name} is still being booked")
        for of in Import.unfinished().filter(first_day__lte=day)
    ]
    refused = [
        Problem(f"Round {round.round_id} at {round.table}, from {round.of.name}, was not booked")
        for round in waiting().filter(day__lte=day)[:LISTED]
    ]
    checks = [
        ChecklistItem("Every import is finished", unfinished, blocks=True),
        ChecklistItem("The pit has dealt with every round that an import left", refused),
    ]
    return [check for check in checks if check.problems]
