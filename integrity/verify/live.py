"""Checks what decides a live round's money from outside history: its table's rules, and the meter.

Either could be edited for one round and then put back, so past rounds are checked too.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db.models import Case, CharField, OuterRef, Q, QuerySet, Subquery, Sum, When
from django.db.models.fields.json import KT
from django.db.models.functions import Cast

from casino.history import chain
from casino.history.models import Link
from integrity.verify.report import MAX_LISTED, Verification
from integrity.verify.scope import Scope
from paigow import money
from paigow.money import dollars
from payouts.models import Account, Booking, Entry, Meter, Total
from rulebook.models import Publication
from tables.live.play import OPEN
from tables.models import Round, Step, Table


class _Published:
    """The rules that a table was given, placed among the links of its chain.

    A publication holds its table's lock, so links' ids order the two chains. Clocks would not.
    """

    def __init__(self, table: Table, first: str) -> None:
        link = chain.own_link().values("id")
        rows = Publication.objects.filter(table=table).annotate(link_id=Subquery(link))
        published = list(rows.order_by("link").values_list("rules", "link_id"))
        self.rules = [first, *(rules for rules, _ in published)]
        # For each publication, the number of the table's last link before it.
        self.after: list[int] = []
        links = Link.objects.filter(chain=table.code).order_by("number")
        end = links.values_list("number", flat=True).last() or 0
        for _, link_id in published:
            last = self.after[-1] if self.after else 0
            later = links.filter(number__gt=last, id__gt=link_id or 0)
            following = later.values_list("number", flat=True).first()
            self.after.append(following - 1 if following else end)

    def at(self, link: int) -> str:
        return self.rules[bisect_left(self.after, link)]

    def could_open(self, link: int, rules: str) -> bool:
        """A publication opens an idle table's round again just before it is itself sealed."""
        return rules in (self.at(link), self.at(link + 1))


def check_rules(report: Verification, scope: Scope) -> None:
    # Without the cast, SQLite would read what it is compared with as JSON.
    opened_with = Cast(KT("data__rules"), CharField())
    for table in Table.objects.only("rules", "round_id"):
        openings = Step.objects.filter(table=table, kind=OPEN).annotate(rules_id=opened_with)
        first = openings.order_by("number").values_list("rules_id", flat=True).first()
        published = _Published(table, str(first))
        if table.rules_id != (last := published.rules[-1]):
            what = f"it is set to rules {table.rules_id:.8}, and was last given {last:.8}"
            report.add(f"table {table}", what)
        rounds = scope.of_chain(Round.objects.filter(table=table), table.code)
        wrong = _played_by_others(table, rounds, openings, published)
        for round_id, rules in islice(wrong, MAX_LISTED):
            what = f"its rules, {rules:.8}, were not those published to table {table} at the time"
            report.add(f"round {round_id}", what, round_id=str(round_id))


def _played_by_others(
    table: Table, rounds: QuerySet[Round], openings: QuerySet[Any], published: _Published
) -> Iterator[tuple[str, str]]:
    """Live rounds whose rules were not in force. An import with other rules is only a finding."""

    def opened_rightly(round_id: str, rules: str) -> bool:
        links = openings.filter(round_id=round_id, rules_id=rules).values_list("link", flat=True)
        return any(published.could_open(link, rules) for link in links)

    live = rounds.exclude(source=Round.Source.IMPORT).order_by("link")
    columns = ("id", "rules", "link", "source")
    for round_id, rules, link, source in live.values_list(*columns).iterator():
        # A round on a tablet keeps the rules that it opened with.
        if rules != published.at(link) and not (
            source == Round.Source.TABLET and opened_rightly(round_id, rules)
        ):
            yield round_id, rules
    now_open = openings.filter(round_id=table.round_id).order_by("-number")
    for rules in now_open.values_list("rules_id", flat=True)[:1]:
        if not opened_rightly(table.round_id, rules):
            yield table.round_id, rules


def check_meters(report: Verification, scope: Scope) -> None:
    """Runs each meter forward. Its rows are written under one lock, so their ids are in order."""
    rounds = Round.objects.filter(pk=OuterRef("booking__round_id"))
    is_live = Q(booking__event=Booking.Event.SETTLE, booking__late=False)
    pot = (Account.METER, Account.METER_RESERVE)
    entries = Entry.objects.filter(Q(debit__in=pot) | Q(credit__in=pot))
    meters: Counter[str] = Counter()
    reserves: Counter[str] = Counter()
    if not scope.is_whole:
        new = (pk for rows in scope.rows(entries) for pk in rows.values_list("id", flat=True))
        start = min(new, default=None)
        entries = entries.none() if start is None else entries.filter(id__gte=start)
        meters, reserves = (_balances_before(entries, account) for account in pot)
    rows = entries.annotate(
        first=Case(When(is_live, then=Subquery(rounds.values(was=KT("record__meter"))))),
        others=Case(When(is_live, then=Subquery(rounds.values("record__meters")))),
    )
    checked: dict[str, str] = {}
    for bet, debit, credit, cents, round_id, first, others in (
        rows.order_by("id")
        .values_list("bet", "debit", "credit", "cents", "booking__round_id", "first", "others")
        .iterator()
    ):
        was = (others or {}).get(bet, first)
        if was is not None and round_id != checked.get(bet):
            checked[bet] = round_id
            if money.parse(was) != meters[bet]:
                what = (
                    f"it was settled with the meter at {dollars(money.parse(was))}, "
                    f"where the ledger gives {dollars(meters[bet])}"
                )
                report.add(f"round {round_id}", what, round_id=str(round_id))
        for account, balances in zip(pot, (meters, reserves), strict=True):
            balances[bet] += cents * ((credit == account) - (debit == account))

    for bet, cents in sorted(reserves.items()):
        if cents < 0:
            report.add(f"the {bet} meter", f"its reserve is overdrawn by {dollars(-cents)}")
    stored = dict(Meter.objects.values_list("bet", "cents"))
    for bet in sorted(stored.keys() | meters.keys(), key=str):
        if stored.get(bet, 0) != meters[bet]:
            shown = dollars(stored[bet]) if type(stored.get(bet)) is int else "no amount"
            what = f"it shows {shown}, and the ledger gives {dollars(meters[bet])}"
            report.add(f"the {bet} meter", what)


def _balances_before(latest: QuerySet[Entry], account: str) -> Counter[str]:
    """Each bet's balance in `account` before its `latest` entries, going by the stored totals."""
    totals = Total.objects.filter(name__startswith=f"{account}/").values_list("name")
    sums = totals.annotate(Sum("value"))
    balances = Counter({name.partition("/")[2]: int(cents) for name, cents in sums})
    for bet, debit, credit, cents in latest.values_list("bet", "debit", "credit", "cents"):
        balances[bet] -= cents * ((credit == account) - (debit == account))
    return balances
