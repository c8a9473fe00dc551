import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from integrity.verify import verify
from payouts import buy_ins, closing
from payouts.models import BuyIn
from payouts.query import Query
from pit.desk import cash, directory
from pit.desk.directory import Entered
from pit.desk.reports import CashLog, cash_sheet_url
from players.models import Player
from tests.payouts.support import enter_drop
from tests.pit.support import text
from tests.players.support import PAPERS, alerted, rows, today, url
from tests.refusals import refused
from tests.support import step


def log(**options):
    return [(row["player"], row["cash_in"], row["flag"]) for row in rows(CashLog, **options)]


@pytest.mark.parametrize(
    ("more", "total", "flag", "alert"),
    [
        ("399.99", "2399.99", "", None),
        ("400.00", "2400.00", "", "near-log"),
        ("1000.00", "3000.00", "log", "log"),
        ("8000.00", "10000.00", "log", "near-ctr"),
        ("8000.01", "10000.01", "ctr", "ctr"),
    ],
)
def test_only_cash_adds_up_and_across_tables(floor, more, total, flag, alert):
    step(floor.d1, "seat", seat=1, player="A-22")
    step(floor.d2, "seat", "T2", seat=4, player="a-22")
    step(floor.d1, "buy-in", seat=1, amount=2000)
    step(floor.d1, "buy-in", seat=1, amount=9000, kind="marker", approver=floor.pit1)
    step(floor.d1, "buy-in", seat=1, amount=50, kind="coupon")
    step(floor.d2, "buy-in", "T2", seat=4, amount=more)
    assert log() == [("A-22", total, flag)]
    assert alerted() == ([(alert, "A-22")] if alert else [])


def test_an_alert_that_was_seen_comes_back_at_the_next_threshold(floor, client_of):
    step(floor.d1, "seat", seat=1, player="4107")
    step(floor.d1, "buy-in", seat=1, amount=3000)
    client_of(floor.pit1).post(url("alert-seen"), {"code": "log", "about": "4107"})
    assert alerted() == []
    step(floor.d1, "buy-in", seat=1, amount=5000)
    assert alerted() == [("near-ctr", "4107")]


def test_an_alert_seen_for_a_mistake_comes_back_when_the_threshold_is_really_passed(
    floor, client_of
):
    def see():
        client_of(floor.pit1).post(url("alert-seen"), {"code": "ctr", "about": "4107"})

    step(floor.d1, "seat", seat=1, player="4107")
    step(floor.d1, "buy-in", seat=1, amount=50_000)
    see()
    buy_ins.void(BuyIn.objects.get(), "pit1", "It was $500")
    step(floor.d1, "buy-in", seat=1, amount=11_000)
    assert alerted() == [("ctr", "4107")]
    see()
    step(floor.d1, "buy-in", seat=1, amount=100)
    assert alerted() == []


def test_a_named_guest_takes_their_cash_along_until_it_is_taken_back(floor):
    step(floor.d1, "buy-in", seat=2, amount=1000, walk_up=True)
    visit = step(floor.d1, "seat", seat=2).seats[2].key
    step(floor.d1, "move", seat=2, to=5)
    step(floor.d1, "buy-in", seat=5, amount=5000)
    step(floor.d2, "buy-in", "T2", seat=1, amount=5000, walk_up=True, player="4107")
    apart = [(f"Guest T1-{visit}", "6000.00", "log"), ("4107", "5000.00", "log")]
    assert log() == apart
    directory.name(Entered("T1", visit, ""), "4107", "pit1")
    assert log() == [("4107", "11000.00", "ctr")]
    directory.name(Entered("T1", visit, ""), "", "pit1")
    assert log() == apart
    with refused("no-such-player"):
        directory.name(Entered("T1", visit, ""), "9999", "pit1")


def test_a_guest_who_shows_a_card_later_keeps_their_cash_and_the_next_guest_has_none(floor):
    step(floor.d1, "seat", seat=1)
    step(floor.d1, "buy-in", seat=1, amount=100)
    step(floor.d1, "seat", seat=1, player="4107")
    step(floor.d1, "leave", seat=1)
    step(floor.d1, "seat", seat=1, player="Blue hat")
    step(floor.d1, "buy-in", seat=1, amount=40)
    assert log() == [("4107", "100.00", ""), ("Blue hat", "40.00", "")]


def test_the_pit_records_a_missed_buy_in_once_and_voids_it(floor, client_of):
    pit, now = client_of(floor.pit1), f"{timezone.localtime():%Y-%m-%dT%H:%M}"
    said = {"id": uuid.uuid4(), "table": "T1", "at": now, "kind": "cash", "player": "4107"}
    for _ in range(2):
        assert pit.post(url("record-buy-in"), said | {"cents": "500"}).status_code == 302
    assert pit.post(url("record-buy-in"), said | {"cents": "600"}).status_code == 400
    assert log() == [("4107", "500.00", "")]
    pit.post(url("void-buy-in", BuyIn.objects.get().pk), {"reason": "Keyed twice"})
    assert log() == []
    assert "pit1: Keyed twice" in text(pit.get(url("buy-ins")))
    assert verify().damage == []


def test_accounting_sees_no_buy_in_until_it_has_counted_the_drop(floor, open_tray):
    open_tray("T1")
    step(floor.d1, "buy-in", seat=1, amount=500, walk_up=True, player="4107")
    assert (log(reader=floor.books), len(log(reader=floor.pit1))) == ([], 1)
    open_tray("T1", "closer", 19_500_00)
    enter_drop(500, today())
    assert len(log(reader=floor.books)) == 1


def test_a_filings_sheet_has_the_identity_and_every_buy_in(floor, client_of):
    pit = client_of(floor.pit1)
    step(floor.d1, "buy-in", seat=1, amount=10_500, walk_up=True, player="4107")
    pit.post(url("identify", Player.objects.get(card="4107").pk), PAPERS)
    sheet = text(pit.get(cash_sheet_url(today(), "4107")))
    assert all(part in sheet for part in ("1 Main Street", "•••-••-4321", "$10,500.00", "d1"))
    assert "987-65-4321" in text(pit.post(cash_sheet_url(today(), "4107")))


def test_a_buy_in_found_after_its_days_close_is_logged_and_is_in_no_drop(floor):
    then, day = timezone.now() - timedelta(days=2), today() - timedelta(days=2)
    closing.close(today() - timedelta(days=1), "books")
    cash.record_late(BuyIn(id="late", table="T1", at=then, kind="cash", cents=100_00, by="pit1"))
    period = Query(day - timedelta(days=1), today())
    assert CashLog().sheet(period).total.cells["cash_in"] == 100_00
    assert buy_ins.recorded(period) == {}
