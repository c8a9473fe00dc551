from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from casino.history import chain
from casino.history.models import Change

# Who made a change that came from a command on the server. It cannot be a username.
COMMAND_LINE = "(command line)"


def record(by: str, of: Change.Of, subject: str, *what: str) -> None:
    """Seals what was changed, if anything was. Call it in the transaction that makes the change."""
    if what:
        row = Change(of=of, subject=subject, what=" ".join(what), by=by, at=timezone.now())
        chain.seal(chain.PROPERTY, f"change to {of} {subject}".strip(), [row])


def latest(of: Change.Of, subject: str) -> int | None:
    """The number, in the property's chain, of the last change to this."""
    return Change.objects.filter(of=of, subject=subject).values_list("link", flat=True).first()


def made_by_others(username: str, until: datetime, within: timedelta) -> QuerySet[Change]:
    """What other people changed about this person just before `until`, the latest first."""
    about = Change.objects.filter(of=Change.Of.STAFF, subject=username)
    return about.filter(at__range=(until - within, until)).exclude(by=username)


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [
        f"{label}: {before[label] or 'none'} → {after[label] or 'none'}."
        for label in before
        if before[label] != after[label]
    ]
