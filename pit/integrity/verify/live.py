"""Checks what decides a live round's money from outside history: its table's rules, and the meter.

Either could be edited for one round and then put back, so past rounds are checked too.
"""

from collections import Counter
from datetime import datetime
from itertools import zip_longest
from typing import Any

from django.db.models import Case, CharField, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from paigow import money
from paigow.money import dollars
from payouts.models import Account, Booking, Entry, Meter
from pit.integrity.verify.report import MAX_LISTED, Report
from tables.live import CLOCK_SLACK
from tables.models import Round, Step, Table
from tables.play import OPEN
from tables.rulebook.models import Publication

# Each rule set that a table has been given, with when. It was made with the first.
Given = list[tuple[str, datetime | None]]


def check_rules(report: Report) -> None:
    # Without the cast, SQLite would read what it is compared with as JSON.
    opened_with = Cast(KT("data__rules"), CharField())
    for table in Table.objects.only("rules", "round_id"):
        openings = Step.objects.filter(table=table, kind=OPEN).annotate(rules_id=opened_with)
        first = openings.order_by("number").values_list("rules_id", flat=True).first()
        published = Publication.objects.filter(table=table).order_by("link")
        given: Given = [(str(first), None), *published.values_list("rules", "at")]
        if table.rules_id != (last := given[-1][0]):
            what = f"it is set to rules {table.rules_id:.8}, and was last given {last:.8}"
            report.add(f"table {table}", what)
        for round_id, rules in _played_by_others(table, openings, given):
            what = f"its rules, {rules:.8}, were not those published to table {table} at the time"
            report.add(f"round {round_id}", what, round_id=str(round_id))


def _played_by_others(table: Table, openings: QuerySet[Any], given: Given) -> list[tuple[str, str]]:
    """Live rounds whose rules were not in force. An import with other rules is only a finding."""
    in_force = _in_force(given)
    live = Round.objects.filter(table=table).exclude(source=Round.Source.IMPORT).exclude(in_force)
    # A round on a tablet keeps the rules that it opened with.
    opened = openings.filter(in_force, round_id=OuterRef("pk"), rules_id=OuterRef("rules"))
    live = live.alias(opened=Subquery(opened.values("pk")[:1]))
    live = live.exclude(source=Round.Source.TABLET, opened__isnull=False)
    found = list(live.order_by("link").values_list("id", "rules")[:MAX_LISTED])
    now_open = openings.filter(round_id=table.round_id).exclude(in_force)
    return found + list(now_open.values_list("round_id", "rules_id")[:1])


def _in_force(given: Given) -> Q:
    """For a row with `rules_id` and `at`. Two servers' clocks may differ a little."""
    terms = Q()
    ends = (at for _, at in given[1:])
    for (rules, since), until in zip_longest(given, ends):
        term = Q(rules_id=rules)
        term &= Q(at__gte=since - CLOCK_SLACK) if since else Q()
        term &= Q(at__lte=until + CLOCK_SLACK) if until else Q()
        terms |= term
    return terms


def check_meters(report: Report) -> None:
    """Runs each meter forward. Its rows are written under one lock, so their ids are in order."""
    stated = Round.objects.filter(pk=OuterRef("booking__round_id")).values(was=KT("record__meter"))
    is_live = Q(booking__event=Booking.Event.SETTLE, booking__late=False)
    entries = Entry.objects.filter(Q(debit=Account.METER) | Q(credit=Account.METER))
    rows = entries.annotate(stated=Case(When(is_live, then=Subquery(stated)))).order_by("id")
    meters: Counter[str] = Counter()
    checked = None
    for bet, credit, cents, round_id, was in rows.values_list(
        "bet", "credit", "cents", "booking__round_id", "stated"
    ).iterator():
        if was is not None and round_id != checked:
            checked = round_id
            if money.parse(was) != meters[bet]:
                what = (
                    f"it was settled with the meter at {dollars(money.parse(was))}, "
                    f"where the ledger gives {dollars(meters[bet])}"
                )
                report.add(f"round {round_id}", what, round_id=str(round_id))
        meters[bet] += cents if credit == Account.METER else -cents

    stored = dict(Meter.objects.values_list("bet", "cents"))
    for bet in sorted(stored.keys() | meters.keys(), key=str):
        if stored.get(bet, 0) != meters[bet]:
            shown = dollars(stored[bet]) if type(stored.get(bet)) is int else "no amount"
            what = f"it shows {shown}, and the ledger gives {dollars(meters[bet])}"
            report.add(f"the {bet} meter", what)
