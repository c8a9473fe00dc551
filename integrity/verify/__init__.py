"""Checks the stored history and the books. docs/operators/integrity.md says what that can prove."""

from collections.abc import Callable, Sequence

from casino.history import keyring
from casino.history.models import Link
from integrity.snapshot import snapshot
from integrity.unreadable import UNREADABLE
from integrity.verify import books, chains, derived, heads, live, rounds
from integrity.verify.report import Verification, counted
from integrity.verify.windows import Window
from tables.models import stored_rules

# An app above this one adds its own checks here, by what they check, when it is ready.
OTHER_APPS_CHECKS: dict[str, Callable[[Verification], None]] = {}


def verify(
    earlier: Sequence[heads.Head] = (), progress: Callable[[int, int], None] | None = None
) -> Verification:
    """Reads one snapshot, so play can go on. `earlier` are heads that were kept outside."""
    report = Verification()
    # Rounds must be settled by the rules as they are stored now, not as this process recalls them.
    stored_rules.cache_clear()
    with snapshot():
        total = Link.objects.count()

        def check_window(window: Window) -> None:
            rounds.check(report, window)
            if progress:
                progress(report.links, total)

        checks: dict[str, Callable[[Verification], None]] = {
            "the chains": lambda report: chains.check(report, check_window),
            "the flags": chains.check_flags,
            "the heads": lambda report: heads.check(report, list(earlier), "the head you gave"),
            "the closed days": heads.check_closed_days,
            "the ledger": rounds.check_none_is_lost,
            "the wagers": derived.check_none_is_stray,
            "the seats": derived.check_seats,
            "the rule sets": books.check_rule_sets,
            "the tables": books.check_tables,
            "the tables' rules": live.check_rules,
            "the meters": live.check_meters,
            "the drafts": books.check_drafts,
            **OTHER_APPS_CHECKS,
            "the totals": books.check_totals,
            "the triggers": books.check_triggers,
            "the keys": _check_keys,
        }
        for name, check in checks.items():
            try:
                check(report)
            except UNREADABLE as error:
                report.add(name, f"they cannot be checked to the end: {error}")
    if report.faults:
        # Nobody should file away the heads of a damaged record as if they vouched for it.
        report.heads.clear()
    return report


def _check_keys(report: Verification) -> None:
    if trouble := keyring.problem():
        report.key_trouble.append(trouble)
    for key_id, links in report.unproved.most_common(5):
        report.key_trouble.append(
            f"Key {key_id!r:.24} is not in {keyring.path().parent}, so the hashes of "
            f"{counted(links, 'link')} were not checked."
        )
