"""Checks the stored history and the books. docs/operators/proof.md says what that can prove."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

from django.db.models import Max

from casino.history import keyring
from casino.history.models import Link
from integrity.verify import books, chains, crew, derived, heads, live, rounds
from integrity.verify.crew import Part
from integrity.verify.report import Verification, counted
from integrity.verify.scope import Scope
from tables.models import stored_rules

# An app adds its own checks here, by what they check, when it is ready. Each is a top-level
# function, since it may run in another process. `--since` leaves them out, and names them.
OTHER_APPS_CHECKS: dict[str, Callable[[Verification], None]] = {}

_NOT_CHECKED_SINCE: Final = (
    "history up to those heads",
    "the totals of days with no new booking",
    "earlier seats, wagers and bank turns",
)


def verify(
    earlier: Sequence[heads.Head] = (),
    progress: Callable[[int, int], None] | None = None,
    *,
    since: Sequence[heads.Head] = (),
) -> Verification:
    """Reads one snapshot, so play can go on. `earlier` are heads that were kept outside.

    With `since`, it checks only what was added after those heads.
    """
    report = Verification()
    # Rounds must be settled by the rules as they are stored now, not as this process recalls them.
    stored_rules.cache_clear()
    # Only a guide to how much work there is.
    links = (Link.objects.aggregate(last=Max("id"))["last"] or 0) - sum(h.number for h in since)
    so_far: list[int] = []

    def done(part: Verification) -> None:
        if progress and part.links:
            so_far.append(part.links)
            progress(sum(so_far), links)

    with crew.in_one_snapshot(crew.helpers_for(links)) as helpers:
        scope = Scope.since(since) if since else Scope()
        counts = chains.count_rows(report, scope)
        parts = [*_of_the_house(scope, [*earlier, *since]), *chains.parts(scope, counts)]
        for found in crew.run(parts, helpers, done):
            report.take_in(found)
        last = partial(chains.finish, counts=counts, seen=report.seen)
        report.take_in(Part("the chains", last).run())
    _check_keys(report)
    if since:
        report.not_checked = [*_NOT_CHECKED_SINCE, *OTHER_APPS_CHECKS]
    if report.faults:
        # Nobody should file away the heads of a damaged record as if they vouched for it.
        report.heads.clear()
    return report


def _of_the_house(scope: Scope, given: list[heads.Head]) -> Iterator[Part]:
    """Every check but those of the chains' own links."""
    yield Part("the heads", partial(heads.check_given, heads=given))
    scoped = {
        "the flags": chains.check_flags,
        "the closed days": books.check_closed_days,
        "the ledger": rounds.check_none_is_lost,
        "the rule sets": books.check_rule_sets,
        "the tables' rules": live.check_rules,
        "the meters": live.check_meters,
    }
    for name, of_scope in scoped.items():
        yield Part(name, partial(of_scope, scope=scope))
    yield Part("the tables", books.check_tables)
    yield Part("the drafts", books.check_drafts)
    yield Part("the triggers", books.check_triggers)
    if scope.is_whole:
        yield Part("the wagers", derived.check_none_is_stray)
        yield from (Part(name, check) for name, check in OTHER_APPS_CHECKS.items())
    else:
        yield Part("the changed rounds", partial(rounds.check_earlier, scope=scope))
    yield from derived.parts_for_seats(scope)
    yield from books.parts_for_totals(scope)


def _check_keys(report: Verification) -> None:
    if trouble := keyring.problem():
        report.key_trouble.append(trouble)
    for key_id, links in report.unproved.most_common(5):
        report.key_trouble.append(
            f"Key {key_id!r:.24} is not in {keyring.path().parent}, so the hashes of "
            f"{counted(links, 'link')} were not checked."
        )
