"""The rules that a table was playing at a given time in the past."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from django.db.models.fields.json import KT

from paigow.rules import RuleSet
from tables.live.play import OPEN
from tables.models import Step, stored_rules

_PAGE = 500


class _Since(NamedTuple):
    number: int
    at: datetime
    rules: str


class PastRules:
    """Reads each table's rounds backward, only as far as it is asked to, and only once."""

    def __init__(self) -> None:
        self._changes: dict[str, list[_Since]] = defaultdict(list)  # the latest first
        self._exhausted: set[str] = set()

    def at(self, table: str, at: datetime) -> RuleSet | None:
        """Before a table's first round, its first rules. None if there is no such table."""
        changes = self._changes[table]
        while table not in self._exhausted and not (changes and changes[-1].at <= at):
            self._read_on(table, changes)
        if not changes:
            return None
        return stored_rules(next((c for c in changes if c.at <= at), changes[-1]).rules)

    def _read_on(self, table: str, changes: list[_Since]) -> None:
        openings = Step.objects.filter(table=table, kind=OPEN).order_by("-number")
        if changes:
            openings = openings.filter(number__lt=changes[-1].number)
        page = openings.values_list("number", "at", KT("data__rules"))[:_PAGE]
        for since in map(_Since._make, page):
            if changes and changes[-1].rules == since.rules:
                changes.pop()
            changes.append(since)
        if len(page) < _PAGE:
            self._exhausted.add(table)
