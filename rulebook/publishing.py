"""Putting a rule set on tables: by a pit boss who had no hand in it, once its way is proved."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from casino.db import locks
from casino.history import chain, change_log
from casino.history.models import Change
from casino.models import Role, Staff, Trust
from casino.seen import check as check_seen
from paigow.errors import Conflict, NotAllowed
from paigow.rules import RuleSet
from rulebook import names, proofs, rule_sets
from rulebook.models import Draft, Publication, Revision
from tables.live import play
from tables.models import Table

# How long before a publication a change to its pit boss is still shown beside it.
RECENT = timedelta(days=30)


def authors(rules: RuleSet) -> set[str]:
    """Everyone who worked on a draft that has ever been these rules, whatever their role is now."""
    drafts = Revision.objects.filter(rules=rules.digest).values("draft")
    return set(Revision.objects.filter(draft__in=drafts).values_list("by", flat=True))


def check(by: Staff, rules: RuleSet) -> None:
    """Raises BadInput unless this person may publish these rules."""
    if by.role != Role.PIT or not by.is_active:
        raise NotAllowed("wrong-role", "Only a pit boss publishes rules.")
    if rules not in rule_sets.built_in() and by.username in authors(rules):
        raise NotAllowed(
            "needs-second-person",
            "You worked on these rules, so another pit boss must publish them.",
        )
    if not rule_sets.is_approved(rules) and by.trust != Trust.CONFIRMED:
        first = "choose your own password, then " if by.trust == Trust.GIVEN else ""
        raise NotAllowed(
            "sign-in-unconfirmed",
            "New rules take two people, and an administrator has set up or changed your sign-in. "
            f"Before you can publish them, {first}have another pit boss or an accountant confirm "
            "it. Each of you starts by clicking your name in the top bar.",
        )
    if rule_sets.is_approved(rules) or Table.objects.filter(rules=rules.digest).exists():
        return
    if not rule_sets.open_drafts(rules).exists():
        raise Conflict(
            "stale-page",
            "These rules are not an open draft as it now stands: it may have been changed or "
            "discarded. Open it again from the list of rules.",
        )
    names.check(rules)


def in_force(tables: Iterable[Table]) -> dict[str, str]:
    """What a review compares the new rules with: each table's digest."""
    return {table.code: table.rules_id for table in tables}


def changes_by_authors(publisher: str, rules: RuleSet, at: datetime) -> list[Change]:
    """What the rules' authors had lately changed about their publisher, such as adding them."""
    return list(change_log.made_by_others(publisher, at, RECENT).filter(by__in=authors(rules)))


def publish(by: Staff, rules: RuleSet, codes: Collection[str], seen: str | None = None) -> None:
    """All of the tables take the rules from their next round, or none does."""
    check(by, rules)
    if not rule_sets.is_approved(rules):
        proofs.require(rules)
    with locks.locked_transaction(*codes):
        locks.hold_property()
        by.refresh_from_db()
        check(by, rules)
        check_seen(seen, in_force(Table.objects.all()), "What the tables play")
        common = {"rules_id": rules.digest, "by": by.username, "at": timezone.now()}
        rows = []
        for table in Table.objects.filter(code__in=codes):
            play.change_table(table.code, by.username, rules)
            rows.append(Publication(table=table, replaced_id=table.rules_id, **common))
        chain.seal(chain.PROPERTY, f"publication of {rules.name} {rules.digest[:8]}", rows)
        rule_sets.open_drafts(rules).update(state=Draft.State.PUBLISHED)
