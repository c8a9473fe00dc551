from collections.abc import Mapping

from django.utils import timezone

from casino.models import Staff
from payouts import chain
from tables.manage.models import Change


def record(by: Staff, of: Change.Of, subject: str, *what: str) -> None:
    """Seals what was changed, if anything was. Call it in the command that makes the change."""
    if what:
        row = Change(of=of, subject=subject, what=" ".join(what), by=by.username, at=timezone.now())
        chain.seal(chain.PROPERTY, f"change to {of} {subject}".strip(), [row])


def differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return [
        f"{label}: {before[label] or 'none'} → {after[label] or 'none'}."
        for label in before
        if before[label] != after[label]
    ]
