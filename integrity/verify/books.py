"""Checks what is stored outside the chains, or under a hash of its own, against history."""

import hashlib
from collections import Counter, defaultdict
from datetime import date
from typing import Any

from django.db.models import OuterRef, Subquery, Sum

from casino.history import triggers
from integrity.unreadable import UNREADABLE
from integrity.verify.report import Verification
from paigow import catalog
from paigow.documents import canonical
from payouts import ledger
from payouts.models import Booking, Entry, Total, Tray
from payouts.models.ledger import FILED_BY
from rulebook.models import Draft, Revision
from tables.models import RuleVersion, Step, Table


def check_triggers(report: Verification) -> None:
    for name in triggers.missing():
        report.add(f"trigger {name}", "it is missing, disabled or altered")


def check_rule_sets(report: Verification) -> None:
    for digest, content in RuleVersion.objects.values_list("digest", "content").iterator(20):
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


def check_totals(report: Verification) -> None:
    """Adds up the ledger a day at a time, and compares every total."""
    days = {
        day
        for model in (Booking, Total)
        for day in model.objects.order_by().values_list("day", flat=True).distinct()
    }
    if None in days:
        report.add("the books", "a booking or a total is filed under something that is not a day")
    for day in sorted(days - {None}):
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
