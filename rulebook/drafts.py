"""Starting, changing and discarding a draft. Each state is stored, with who left it so."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.utils import timezone
from django.utils.text import Truncator

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from paigow import catalog
from paigow.documents import MAX_BYTES, Json, canonical
from paigow.errors import BadInput, Conflict
from paigow.rules import RuleSet
from rulebook import compare, names
from rulebook.models import Draft, Revision
from tables.rounds.rule_versions import store_rules

# An exported round carries its rule set, and must still fit in a record.
MAX_RULES_BYTES = MAX_BYTES // 2


def copy(by: Staff, origin: RuleSet) -> Draft:
    rules = names.of_the_house(origin)
    return start(by, rules, f"Copied from {origin.title} ({origin.digest[:8]})", origin)


def start(by: Staff, rules: RuleSet, what: str, origin: RuleSet | None = None) -> Draft:
    with locks.locked_transaction():
        draft = Draft(origin_id=store_rules(origin, by.username) if origin else None)
        _save(by, draft, names.made_distinct(rules), what)
    return draft


@contextmanager
def editing(by: Staff, draft: Draft, seen: str, what: str = "") -> Iterator[Json]:
    """Gives the draft as a rule file's contents, and stores what the caller makes of them.

    `seen` is the digest that the editor was looking at.
    """
    with _holding(draft, seen):
        before = draft.rule_set
        data = before.to_json()
        yield data
        after = catalog.read(data)
        names.check(after, before)
        after = names.made_distinct(after)
        if after.digest != before.digest:
            _save(by, draft, after, what or _summary(before, after))


def discard(by: Staff, draft: Draft, seen: str) -> None:
    with _holding(draft, seen):
        draft.state = Draft.State.DISCARDED
        _save(by, draft, draft.rule_set, "Discarded")


@contextmanager
def _holding(draft: Draft, seen: str) -> Iterator[None]:
    with locks.locked_transaction():
        locks.hold_property()
        draft.refresh_from_db()
        if not draft.is_open:
            raise Conflict(
                "draft-closed", f"This draft has been {draft.state}, so it can no longer change."
            )
        if draft.rules_id != seen:
            editor = draft.revisions.all()[0].by
            raise Conflict(
                "stale-page",
                f"The draft was changed by {editor} after this page was opened, so nothing was "
                "saved. Open the page again to see it as it now stands.",
            )
        yield


def _save(by: Staff, draft: Draft, rules: RuleSet, what: str) -> None:
    if len(canonical(rules.to_json())) > MAX_RULES_BYTES:
        raise BadInput(
            "rules-too-large", f"the rule set is over the limit of {MAX_RULES_BYTES // 1024} KiB"
        )
    draft.rules_id = store_rules(rules, by.username)
    draft.save()
    row = Revision(draft=draft, rules_id=rules.digest, what=what, by=by.username, at=timezone.now())
    chain.seal(chain.PROPERTY, str(draft), [row])


def _summary(before: RuleSet, after: RuleSet) -> str:
    found = [Truncator(str(each)).chars(300) for each in compare.differences(before, after)]
    return "\n".join(found if len(found) <= 6 else [*found[:5], f"and {len(found) - 5} more"])
