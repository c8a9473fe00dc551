"""Figures to date keep what closed days gave, and must equal those worked out afresh."""

from datetime import timedelta

import pytest

from payouts import closed_runs, closing, lumping, reconciliation
from payouts.query import Query
from payouts.reports.catalog import REPORTS
from payouts.reports.table_win import Master
from tests.payouts.support import DAY, correct, enter_drop, play, sign

# Five days in March, and three in April.
DAYS = [0, 1, 2, 3, 4, 18, 19, 20]
LAST = DAY + timedelta(days=DAYS[-1])


@pytest.fixture
def books(cast, table):
    rounds = []
    for number in DAYS:
        day, hours = DAY + timedelta(days=number), 24 * number
        if counted := number != 2:
            sign(cast, "opener", 1000, hours + 7, note="Topped up")
            sign(cast, "fill", 100, hours + 8)
        rounds.append(play(f"R{number}", hours + 9, wins=20 + number))
        if counted:
            sign(cast, "closer", 900 + number, hours + 20)
        if number != 3:
            enter_drop(150 + number, day)
        if number == 18:
            correct(rounds[0], void=True)
        if day < LAST:
            closing.close(day, "books", "Some counts are missing")


def to_date(report, by):
    return report().to_date(Query(LAST, LAST, by))


@pytest.mark.slow
def test_every_report_gives_the_same_as_if_nothing_were_kept(books, monkeypatch):
    asked = [(report, by) for report in REPORTS for by in report.groupings or [""]]
    first, again = ([to_date(*each) for each in asked] for _ in range(2))
    monkeypatch.setattr(closed_runs, "over", lambda query, work, *more: [work(query, *more)])
    monkeypatch.setattr(lumping, "table_days", reconciliation.table_days)
    assert first == again == [to_date(*each) for each in asked]


def test_closed_days_are_read_once_and_open_days_every_time(books, monkeypatch):
    before = to_date(Master, "table")["Year to date (partial)"].cells["drop"]
    enter_drop(175, LAST, reason="Recounted")
    read, table_days = [], reconciliation.table_days
    monkeypatch.setattr(reconciliation, "table_days", lambda q: read.append(q) or table_days(q))
    assert to_date(Master, "table")["Year to date (partial)"].cells["drop"] == before + 5_00
    assert {(query.first, query.last) for query in read} == {(LAST, LAST)}
