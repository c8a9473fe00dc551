"""Fills a house with one real gaming day, and closed copies of it. See `Chung.call`."""

import json
from datetime import date, datetime, time, timedelta
from io import StringIO
from random import Random
from tempfile import NamedTemporaryFile

from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from benchmarks import copies, inside
from casino.models import Role, Staff
from paigow import catalog
from paigow.random_rounds import random_round
from payouts import chips, drop
from payouts.reports.catalog import REPORTS
from tests.floor import open_tables

GAME = "progressive"
HOURS = (8, 11, 15, 19, 22, 23)  # two rounds in each shift


def store(tables: int, days: int) -> tuple[list[tuple[str, str]], str]:
    """Gives each report's name and path for the real day, and an accountant's session."""
    # Late in a year, so that every stored day is in its year to date.
    day = date(timezone.localdate().year - 1, 12, 28)
    codes = list(open_tables(tables, GAME))
    pit_boss = Staff.objects.create(username="pit", role=Role.PIT)

    def at(hour: int, minute: int = 0) -> datetime:
        return timezone.make_aware(datetime.combine(day, time(hour, minute)))

    def sign(kind: str, when: datetime) -> None:
        for code in codes:
            signers = chips.Signers(Staff.objects.get(tokens__table=code), pit_boss, at=when)
            chips.sign(code, kind, {100_00: 100}, signers)

    sign("opener", at(7))
    rng, rules = Random(1), catalog.game(GAME)
    with NamedTemporaryFile("w", suffix=".jsonl") as file:
        for hour in HOURS:
            for code in codes:
                where = {"table": code, "dealer": f"dealer{code[1:]}", "at": at(hour).isoformat()}
                print(json.dumps(random_round(rng, rules, id=f"{code}_{hour}", **where)), file=file)
        file.flush()
        call_command("import_rounds", file.name, stdout=StringIO())
    sign("fill", at(12))
    sign("closer", at(23, 30))
    drop.book([drop.DropCount(code, day, 10_000_00) for code in codes], "books")
    copies.repeat_the_day(day, [day - timedelta(days=ago) for ago in range(days - 1, 0, -1)])
    pages = [
        (report.name, f"{reverse(report.url_name)}?from={day}&to={day}")
        for report in REPORTS
        if Role.ACCOUNTING in report.roles
    ]
    return pages, inside.new_session(Role.ACCOUNTING)
