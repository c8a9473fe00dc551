import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from django.db import connection

from casino.db import locks
from casino.history import link_order
from casino.models import Role, Staff
from paigow import catalog
from paigow.record import read_record
from tables.api import feed, live_rounds
from tables.live import play
from tests.payouts.support import correct
from tests.support import a_record, book, hire


class Reader:
    def __init__(self, api):
        self.api, self.next = api, ""

    def more(self):
        page = self.api.get("/api/v1/rounds/", {"after": self.next}).json()
        self.next = page["next"]
        return page["results"]

    def ids(self):
        return [result["id"] for result in self.more()]


@pytest.fixture
def new_reader(cast, api_of):
    auditor = hire("eye", Role.AUDITOR)
    return lambda: Reader(api_of(auditor))


def test_rounds_come_in_order_of_booking_and_again_when_corrected(new_reader, monkeypatch):
    monkeypatch.setattr(feed, "LINKS_A_PAGE", 2)
    reader = new_reader()
    assert reader.ids() == []
    first = book(a_record(id="B"))
    book(a_record(id="A", table="T2", at="2026-03-13T21:05:00-07:00"))
    book(a_record(id="C", at="2026-03-14T21:09:00-07:00"))

    assert [reader.ids(), reader.ids(), reader.ids()] == [["B", "A"], ["C"], []]

    correct(first, void=True)
    (again,) = reader.more()
    assert (again["id"], again["corrections"], again["house"]) == ("B", 1, "0.00")
    assert reader.ids() == []
    assert new_reader().more()[0]["house"] == "-12.35"


@pytest.mark.parametrize(
    ("after", "status", "code"),
    [("soon", 400, "bad-cursor"), ("1-0123456789ab", 409, "cursor-unknown")],
)
def test_a_cursor_that_these_books_never_gave_is_refused(after, status, code, cast, api_of):
    book(a_record())
    answer = api_of(cast.books).get("/api/v1/rounds/", {"after": after})

    assert (answer.status_code, answer.json()["code"]) == (status, code)


def test_a_dealer_cannot_read_the_feed_and_the_pit_cannot_book(cast, table, api_of):
    assert api_of(cast.d1).get("/api/v1/rounds/").status_code == 403
    assert api_of(cast.pit1).post("/api/v1/rounds/", a_record()).status_code == 403


def test_the_feed_stops_short_of_a_round_drawn_for_a_second_look(cast, api_of, monkeypatch):
    for number in range(3):
        book(a_record(id=f"R{number}", at=f"2026-03-14T21:0{number}:00-07:00"))
    reader = Reader(api_of(cast.pit1))
    with monkeypatch.context() as patch:
        for module in ("tables.api.feed", "casino.roles"):
            patch.setattr(f"{module}.hidden_round", lambda staff: "R1")
        assert reader.ids() == ["R0"]
        stopped = reader.api.get("/api/v1/rounds/", {"after": reader.next})
        assert stopped.json()["code"] == "round-hidden"

    assert reader.ids() == ["R1", "R2"]


def book_live(round_id, table):
    record = a_record(id=round_id, table=table, at=None)
    live_rounds.book_live(read_record(record), table, Staff.objects.get(username="d1"), None)


@contextmanager
def uncommitted(round_id, table, *, rolls_back):
    """Another connection books a round, and ends its transaction only after the block."""
    written, may_end = threading.Event(), threading.Event()

    def write():
        with suppress(InterruptedError), locks.locked_transaction(table):
            book_live(round_id, table)
            written.set()
            may_end.wait(60)
            if rolls_back:
                raise InterruptedError
        connection.close()

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(write)
        try:
            assert written.wait(60), writing.exception()
            yield
        finally:
            may_end.set()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("rolls_back", "rest"), [(False, ["B", "C"]), (True, ["C"])])
def test_a_round_that_commits_late_is_neither_missed_nor_reordered(
    rolls_back, rest, new_reader, monkeypatch
):
    if connection.vendor != "postgresql":
        pytest.skip("SQLite has one writer")
    monkeypatch.setattr(link_order, "PATIENCE_SECONDS", 0.05)
    for code in ("T1", "T2"):
        play.create_table(code, catalog.game("standard"))
    reader = new_reader()
    assert reader.ids() == []
    book_live("A", "T2")

    with uncommitted("B", "T1", rolls_back=rolls_back):
        book_live("C", "T2")
        assert [reader.ids(), reader.ids()] == [["A"], []]

    assert reader.ids() == rest
    assert new_reader().ids() == ["A", *rest]
