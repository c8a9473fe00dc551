"""Nothing that the office does keeps a dealer waiting."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import date

import pytest
from django.db import OperationalError, connection

from casino.db import locks, sqlite_turns
from casino.history import chain
from casino.models import House
from paigow import catalog
from payouts import closing
from tables.live import play
from tests.faults.test_races import live_round, someone_waits_for_a_lock
from tests.refusals import refused
from tests.services import wait_for
from tests.support import a_record, book, step

pytestmark = pytest.mark.django_db(transaction=True)

DAY = date(2026, 3, 14)


@pytest.fixture
def elsewhere():
    """Starts a function on a connection of its own."""

    def run(function):
        try:
            return function()
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as threads:
        yield lambda function: threads.submit(run, function)


@pytest.fixture
def floor(cast, table):
    House.objects.create(pk=1, chip_counts=False)
    play.create_table("T2", catalog.game("standard"))
    book(a_record())


@contextmanager
def held(code, elsewhere):
    holding, go_on = threading.Event(), threading.Event()

    def hold():
        with locks.locked_transaction(code):
            holding.set()
            go_on.wait(60)

    holder = elsewhere(hold)
    holding.wait(60)
    try:
        yield
    finally:
        go_on.set()
        holder.result()


def during_each_review(monkeypatch, work):
    review, calls = closing.review, []

    def slow(day):
        reviewed = review(day)
        calls.append(day)
        work(len(calls))
        return reviewed

    monkeypatch.setattr(closing, "review", slow)
    return calls


def test_a_step_gives_up_on_a_lock_and_is_taken_when_sent_again(floor, cast, elsewhere, settings):
    settings.CHUNG_LOCK_SECONDS = 0.1
    with held("T1", elsewhere), pytest.raises(OperationalError):
        step(cast.d1, "seat", seat=1, wager=25)
    assert list(step(cast.d1, "seat", seat=1, wager=25).seats) == [1]


def test_a_close_that_waits_for_one_table_does_not_stop_another(floor, cast, elsewhere):
    if connection.vendor != "postgresql":
        pytest.skip("runs on PostgreSQL: SQLite has one writer for every table")
    with held("T1", elsewhere):
        close = elsewhere(lambda: closing.close(DAY, "books"))
        wait_for(someone_waits_for_a_lock, "the close")
        step(cast.d2, "seat", "T2", seat=1, wager=25)
        assert not close.done()
    assert close.result().day == DAY


def test_play_goes_on_while_a_close_works_out_its_checklist(floor, cast, elsewhere, monkeypatch):
    reviews = during_each_review(
        monkeypatch, lambda _: elsewhere(lambda: live_round("T1", cast.d1)).result()
    )
    closed = closing.close(DAY, "books")
    assert len(reviews) == 1
    assert set(closed.heads[1:]) == set(chain.heads()[1:])  # all but the property's own


def test_a_close_sees_what_was_booked_on_its_day_meanwhile(floor, monkeypatch):
    during_each_review(monkeypatch, lambda _: book(a_record(id="R2", unconfirmed=True)))
    with refused("close-blocked", "R2"):
        closing.close(DAY, "books")


def test_a_day_that_keeps_changing_is_not_closed(floor, monkeypatch):
    during_each_review(monkeypatch, lambda count: book(a_record(id=f"N{count}")))
    with refused("day-still-changing"):
        closing.close(DAY, "books")


def test_long_work_gives_way_to_a_writer_on_sqlite(floor, elsewhere, monkeypatch):
    if connection.vendor != "sqlite":
        pytest.skip("runs on SQLite: PostgreSQL has a queue of its own")
    monkeypatch.setattr(sqlite_turns, "_MOST_SECONDS_GIVEN", 60)
    with held("T1", elsewhere):
        giving_way = elsewhere(sqlite_turns.give_way)
        with pytest.raises(TimeoutError):
            giving_way.result(0.1)
    giving_way.result()
