"""Putting a rule set on tables: by a pit boss who had no hand in it, once its way is proved."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.utils import timezone

from casino import locks
from casino.errors import Conflict, NotAllowed
from casino.models import Role, Staff
from paigow import proof
from paigow.rules import RuleSet
from payouts import chain
from tables import play
from tables.manage import log
from tables.manage.models import Change
from tables.models import Table
from tables.rulebook import shelf
from tables.rulebook.models import Draft, Publication, Revision

# Whoever resets a pit boss's sign-in can use it. The wait lets its owner find that out.
WAIT_AFTER_RESET = timedelta(hours=24)
# How long before a publication a change to its pit boss is still shown beside it.
RECENT = timedelta(days=30)


def authors(rules: RuleSet) -> set[str]:
    """Everyone who worked on a draft that has ever been these rules, whatever their role is now."""
    drafts = Revision.objects.filter(rules=rules.digest).values("draft")
    return set(Revision.objects.filter(draft__in=drafts).values_list("by", flat=True))


def check(by: Staff, rules: RuleSet) -> None:
    """Raises BadInput unless this person may publish these rules."""
    if by.role != Role.PIT:
        raise NotAllowed("Only a pit boss publishes rules.")
    if rules not in shelf.built_in() and by.username in authors(rules):
        raise NotAllowed("You worked on these rules, so another pit boss must publish them.")
    if not shelf.is_approved(rules) and (reset := _last_reset(by)):
        free = timezone.localtime(reset.at + WAIT_AFTER_RESET)
        raise NotAllowed(
            f"Your sign-in was reset by {reset.by}, so you cannot publish a draft until "
            f"{free:%H:%M} on {free:%A}. Another pit boss can."
        )
    in_force = Table.objects.filter(rules=rules.digest)
    if not (shelf.is_approved(rules) or shelf.open_drafts(rules).exists() or in_force.exists()):
        raise Conflict(
            "These rules are not an open draft as it now stands: it may have been changed or "
            "discarded. Open it again from the list of rules."
        )


def _last_reset(person: Staff) -> Change | None:
    changes = log.made_by_others(person.username, timezone.now(), WAIT_AFTER_RESET)
    secrets = tuple(Change.NEW_SECRET.values())
    return next((change for change in changes if change.what.startswith(secrets)), None)


def authors_hand_in(publisher: str, rules: RuleSet, at: datetime) -> list[Change]:
    """What the rules' authors had lately changed about their publisher, such as adding them."""
    return list(log.made_by_others(publisher, at, RECENT).filter(by__in=authors(rules)))


def publish(by: Staff, rules: RuleSet, codes: Collection[str]) -> None:
    """All of the tables take the rules from their next round, or none does."""
    check(by, rules)
    # The proof takes seconds, and no table may wait on it.
    if not shelf.is_approved(rules):
        proof.prove(rules)
    with locks.command(*codes):
        locks.hold_property()
        check(by, rules)
        common = {"rules_id": rules.digest, "by": by.username, "at": timezone.now()}
        rows = []
        for table in Table.objects.filter(code__in=codes):
            play.change_table(table.code, by.username, rules)
            rows.append(Publication(table=table, replaced_id=table.rules_id, **common))
        chain.seal(chain.PROPERTY, f"publication of {rules.name} {rules.digest[:8]}", rows)
        shelf.open_drafts(rules).update(state=Draft.State.PUBLISHED)
