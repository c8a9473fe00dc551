import io

import pytest
from django.urls import reverse

from casino.db import locks
from payouts import buy_ins, closing, drop, drop_import
from payouts.drop import DropCount, Kinds
from payouts.models import BuyIn
from payouts.reports.drop_check import DropAgainstBuyIns
from payouts.reports.registers import Drops
from tests.forms import send
from tests.payouts.support import DAY, at, enter_drop, report
from tests.refusals import refused

TABLE_DAY = f"/books/days/{DAY}/tables/T1/"


@pytest.fixture
def bought(cast, table):
    for kind, cents in (("cash", 6_123_00), ("marker", 2_000_00)):
        sold = {"table": "T1", "at": at(12), "kind": kind, "cents": cents, "approved_by": "pit1"}
        with locks.locked_transaction("T1"):
            buy_ins.book(BuyIn(id=kind, by="d1", **sold))


def imported(text):
    return drop_import.book(drop_import.read(io.BytesIO(text.encode())), "books", "drop.csv")[0]


def test_buy_ins_are_shown_only_once_the_whole_drop_is_in(bought, cast, client_of):
    client = client_of(cast.books)
    url = reverse("payouts:enter-drop", args=[DAY]) + "?by=shift&kinds=apart"
    send(client, url, {"cash-T1 day": "6023", "markers-T1 day": "2,000", "cash-T1 swing": "0"})
    assert report(DropAgainstBuyIns)["rows"] == []
    assert "6,123" not in client.get(TABLE_DAY).text

    send(client, url, {"coupons-T1 grave": "25"})

    assert "6,123" in client.get(TABLE_DAY).text
    assert report(DropAgainstBuyIns)["total"] == {
        "drop": "8048.00",
        "buy_ins": "8123.00",
        "difference": "-75.00",
        "cash_difference": "-100.00",
        "marker_difference": "0.00",
        "coupon_difference": "25.00",
    }


def test_one_total_is_checked_as_a_whole_and_a_closed_day_stays_as_it_was(bought):
    enter_drop(8_000)
    closing.close(DAY, "books", "No chip count")
    enter_drop(8_123, reason="A bill was stuck in the box")

    total = report(DropAgainstBuyIns)["total"]
    assert (total["difference"], total["cash_difference"]) == ("-123.00", None)


def test_moving_money_between_kinds_is_a_recount(cast, table, client_of):
    drop.book([DropCount("T1", DAY, 800, kinds=Kinds(800, 0, 0))], "books")
    with refused("recount-needs-reason"):
        drop.book([DropCount("T1", DAY, 800, kinds=Kinds(500, 300, 0))], "books")
    client, said = client_of(cast.books), {"cents": "8", "reason": "A marker was taken for cash"}

    assert "counted by kind" in send(client, TABLE_DAY, said).text
    assert "must add up" in send(client, TABLE_DAY, said | {"markers": 9, "coupons": 0}).text
    send(client, TABLE_DAY, said | {"markers": "3", "coupons": "0"})

    assert report(Drops)["total"] == {
        "drop": "8.00",
        "cash": "5.00",
        "marker": "3.00",
        "coupon": "0.00",
    }


@pytest.mark.parametrize(
    "text",
    [
        f"day,table,cash,markers,coupons\n{DAY},T1,500,300,25\n",
        f"day,table,drop,markers,coupons\n{DAY},T1,825,300,25\n",
        f"day,table,box,total,Cash,Markers,Coupons\n{DAY},T1,1,525,500,,25\n{DAY},T1,2,300,-,300,\n",
    ],
)
def test_a_file_gives_the_kinds_in_columns(text, table):
    assert imported(text).startswith("Booked 1")
    assert imported(text).startswith("Booked 0")
    assert drop.entered("T1", DAY).total_kinds == Kinds(500_00, 300_00, 25_00)


@pytest.mark.parametrize(
    ("cells", "code"),
    [
        ("900,500,300", "drop-kinds-disagree"),
        ("200,,300", "drop-kinds-disagree"),
        (",500,-3", "negative-amount"),
    ],
)
def test_kinds_that_do_not_add_up_are_refused_by_row(cells, code, table):
    with refused(code, "row 2"):
        imported(f"day,table,drop,cash,markers\n{DAY},T1,{cells}\n")
