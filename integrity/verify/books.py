"""Checks what is stored outside the chains, or under a hash of its own, against history."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date
from functools import partial
from typing import Any

from django.db.models import OuterRef, QuerySet, Subquery, Sum

from casino.history import chain, triggers
from integrity.unreadable import UNREADABLE
from integrity.verify import heads
from integrity.verify.crew import Part
from integrity.verify.report import Verification
from integrity.verify.scope import Scope
from paigow import catalog
from paigow.documents import canonical
from payouts import ledger
from payouts.models import Booking, ClosedDay, Entry, Total, Tray
from payouts.models.ledger import FILED_BY
from rulebook.models import Draft, Revision
from tables.models import RuleVersion, Step, Table


def check_triggers(report: Verification) -> None:
    for name in triggers.missing():
        report.add(f"trigger {name}", "it is missing, disabled or altered")


def check_closed_days(report: Verification, scope: Scope) -> None:
    for batch in scope.rows(ClosedDay.objects.order_by("day")):
        for closed in batch.iterator(chunk_size=10):
            kept = heads.parse("\n".join(closed.heads))
            heads.check(report, kept, f"the head kept when {closed.day} closed")


def check_rule_sets(report: Verification, scope: Scope) -> None:
    versions = scope.of_chain(RuleVersion.objects.all(), chain.PROPERTY)
    for digest, content in versions.values_list("digest", "content").iterator(20):
        where = f"rule set {digest[:8]}"
        try:
            if hashlib.sha256(canonical(content).encode()).hexdigest() != digest:
                report.add(where, "its content does not match its hash")
            elif catalog.read(content).digest != digest:
                report.add(where, "this release reads it as different rules")
        except UNREADABLE as error:
            report.add(where, f"it cannot be read: {error}")


def check_tables(report: Verification) -> None:
    last = Step.objects.filter(table=OuterRef("pk")).order_by("-number")[:1]
    tables = Table.objects.annotate(
        last_number=Subquery(last.values("number")), last_round=Subquery(last.values("round_id"))
    ).values_list("code", "version", "round_id", "last_number", "last_round")
    codes = set()
    for code, version, round_id, last_number, last_round in tables:
        codes.add(code)
        if (version, round_id) != (last_number, last_round):
            ends = f"end at step {last_number} of {last_round}" if last_number else "are gone"
            what = f"it stands at step {version} of round {round_id}, but its steps {ends}"
            report.add(f"table {code}", what)
    for code in sorted(codes ^ set(Tray.objects.values_list("table", flat=True)), key=str):
        report.add(f"table {code}", "the floor and the books disagree on whether it exists")


def check_drafts(report: Verification) -> None:
    last = Revision.objects.filter(draft=OuterRef("pk")).order_by("-link").values("rules")[:1]
    drafts = Draft.objects.annotate(revised=Subquery(last)).values_list("pk", "rules", "revised")
    for number, rules, revised in drafts:
        if rules != revised:
            report.add(f"draft {number}", "its rules are not those of its last revision")


def parts_for_totals(scope: Scope) -> Iterator[Part]:
    """A part for each day."""
    filed: list[QuerySet[Any]] = [*scope.rows(Booking.objects.all())]
    filed += [Total.objects.all()] if scope.is_whole else []
    try:
        days = {day for rows in filed for day in rows.values_list("day", flat=True).distinct()}
    except UNREADABLE:
        days = {None}
    for day in sorted(days, key=str):
        yield Part("the totals", partial(check_totals, day=day))


def check_totals(report: Verification, day: date | None) -> None:
    """Adds up a day's ledger, and compares every total."""
    if day is None:
        report.add("the books", "a booking or a total is filed under something that is not a day")
        return
    due = _totals_of(day)
    for *key, value in Total.objects.filter(day=day).values_list(*FILED_BY, "name", "value"):
        report.totals += 1
        _compare_total(report, tuple(key), value, due.pop(tuple(key), 0))
    for lacking, value in due.items():
        _compare_total(report, lacking, 0, value)


def _totals_of(day: date) -> Counter[tuple[Any, ...]]:
    """As `ledger.sums` of each booking, but the database first adds up the rows that are alike."""
    figures: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    bookings = Booking.objects.filter(day=day).values_list(*FILED_BY, "figures")
    for *filed, counts in bookings.iterator():
        figures[tuple(filed)].update(counts)
    entries: dict[tuple[Any, ...], list[Entry]] = defaultdict(list)
    alike = Entry.objects.filter(booking__day=day).values_list(
        *(f"booking__{name}" for name in FILED_BY), "debit", "credit", "bet"
    )
    for *filed, debit, credit, bet, cents in alike.annotate(sum=Sum("cents")):
        entries[tuple(filed)].append(Entry(debit=debit, credit=credit, bet=bet, cents=cents))
    due: Counter[tuple[Any, ...]] = Counter()
    for key, counts in figures.items():
        for name, value in ledger.sums(Booking(figures=counts), entries[key]).items():
            due[*key, name] = value
    return due


def _compare_total(report: Verification, key: tuple[Any, ...], stored: object, due: int) -> None:
    if stored != due:
        filed = dict(zip((*FILED_BY, "name"), key, strict=True))
        where = "the {name} total of table {table} on {day}".format_map(filed)
        report.add(where, f"it is stored as {stored}, and the ledger gives {due}")
