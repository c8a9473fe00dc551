"""Checks that each table, and each live round, has the limits that the pit had set."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from integrity.verify.report import MAX_LISTED, Verification
from paigow import table_limits
from paigow.table_limits import Limits
from tables.live.play import OPEN
from tables.models import LimitChange, Round, Step, Table, stored_rules


def check(report: Verification) -> None:
    for table in Table.objects.only("limits"):
        changes = list(table.limit_changes.all())
        if table.limits != (changes[-1].content if changes else None):
            report.add(f"table {table}", "its limits are not those that the pit last set")
        for round_id in islice(_with_other_limits(table, changes), MAX_LISTED):
            what = f"its limits were not those that the pit had set at table {table}"
            report.add(f"round {round_id}", what, round_id=round_id)


def _with_other_limits(table: Table, changes: list[LimitChange]) -> Iterator[str]:
    """A tablet's round takes its limits when it opens, and an API's when it is booked."""
    links = [change.link for change in changes]
    posted = [None, *(change.posted for change in changes)]
    contents = [None, *(change.content for change in changes)]
    openings = Step.objects.filter(table=table, kind=OPEN)
    whole = Round.objects.filter(table=table, source=Round.Source.API)
    if not changes:
        openings = openings.filter(data__has_key="posted")
        whole = whole.filter(record__has_key="limits")
    for round_id, link, found in openings.values_list(
        "round_id", "link", "data__posted"
    ).iterator():
        if found != contents[bisect_left(links, link)]:
            yield round_id
    columns = ("id", "link", "rules", "record__limits")
    for round_id, link, digest, found in whole.values_list(*columns).iterator():
        then, rules = posted[bisect_left(links, link)], stored_rules(digest)
        due = table_limits.in_force(then.limits if then else None, rules)
        if str(table_limits.in_force(found and Limits.read(found), rules)) != str(due):
            yield round_id
