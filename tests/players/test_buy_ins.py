import uuid
from datetime import date

import pytest

from integrity.verify import verify
from payouts import buy_ins, figures
from payouts.models import BuyIn, Entry
from payouts.query import Query
from players.models import TurnedAway
from tables.models import Round, Table
from tests.refusals import refused
from tests.support import BANK, PIN, WINNER, step

EVER = Query(date.min, date.max)


def recorded():
    return [dict(kinds) for kinds in buy_ins.recorded(EVER).values()]


def send(api, route="buy-in", **said):
    envelope = {"id": uuid.uuid4().hex, "version": Table.get("T1").version}
    return api.post(f"/api/v1/tables/T1/{route}/", envelope | said)


def test_a_buy_in_is_taken_at_every_stage_and_changes_nothing_in_the_round(floor):
    round = [
        ("seat", {"seat": 1, "wager": 20, "player": "4107"}),
        ("dice", {"dice": [3, 4, 2]}),
        ("cards", BANK),
        ("cards", {"seat": 1, **WINNER}),
        ("settle", {}),
        ("pay", {}),
    ]
    for kind, said in round:
        step(floor.d1, kind, **said)
        step(floor.d1, "buy-in", seat=1, amount=100)
    assert recorded() == [{"cash": 600_00}]
    assert set(BuyIn.objects.values_list("player", flat=True)) == {"4107"}
    assert figures.total_of(EVER, figures.RECORDED) == -19_00
    assert "buy-in" not in str(Round.objects.get().record)
    assert verify().damage == []


def test_undo_passes_over_a_buy_in(floor):
    step(floor.d1, "seat", seat=1, wager=20)
    step(floor.d1, "wager", seat=1, wager=50)
    step(floor.d1, "buy-in", seat=1, amount=100)
    assert step(floor.d1, "undo").seats[1].wager_cents == 20_00
    assert recorded() == [{"cash": 100_00}]


def test_the_api_books_each_kind_once_and_a_marker_needs_a_pit_boss(floor, api_of):
    api = api_of(floor.d1)
    send(api, "seat", seat=2)
    twice = {"id": "again", "version": Table.get("T1").version, "seat": 2, "amount": "25000.00"}
    assert [send(api, **twice).status_code for _ in range(2)] == [200, 200]
    assert send(api, seat=2, amount=10, kind="coupon").status_code == 200
    body = {"id": "m", "version": Table.get("T1").version, "seat": 2, "amount": 500}
    url = "/api/v1/tables/T1/buy-in/"
    assert api.post(url, body | {"kind": "marker"}).json()["code"] == "approval-needed"
    signed = body | {"kind": "marker", "approval": {"by": "pit1", "pin": PIN}}
    assert api.post(url, signed).status_code == 200
    assert recorded() == [{"cash": 25_000_00, "coupon": 10_00, "marker": 500_00}]


@pytest.mark.parametrize(
    ("said", "code"),
    [
        ({"seat": 3, "amount": 100}, "seat-empty"),
        ({"seat": 0, "amount": 100}, "no-such-seat"),
        ({"seat": 1, "amount": 0}, "amount-too-small"),
        ({"seat": 1, "amount": 100, "kind": "chips"}, "bad-field"),
        ({"seat": 1, "amount": 100, "player": "4107"}, "bad-field"),
        ({"seat": 3, "amount": 100, "walk_up": True, "player": "666"}, "player-barred"),
    ],
)
def test_a_bad_buy_in_books_nothing(floor, api_of, said, code):
    step(floor.d1, "seat", seat=1)
    version = Table.get("T1").version
    assert send(api_of(floor.d1), **said).json()["code"] == code
    assert (Table.get("T1").version, Entry.objects.count(), recorded()) == (version, 0, [])


def test_a_void_keeps_the_buy_in_and_reverses_its_money(floor):
    step(floor.d1, "seat", seat=1)
    step(floor.d1, "buy-in", seat=1, amount=100)
    for _ in range(2):
        buy_ins.void(BuyIn.objects.get(), "pit1", "Wrong seat")
    with refused("already-void", "pit1"):
        buy_ins.void(BuyIn.objects.get(), "pit2", "Wrong amount")
    assert (BuyIn.objects.get().is_void, Entry.objects.count(), recorded()) == (True, 2, [])


def test_a_barred_player_is_refused_and_the_pit_is_called(floor, api_of):
    answer = send(api_of(floor.d1), "seat", seat=1, wager=20, player="666")
    assert (answer.status_code, answer.json()["code"]) == (403, "player-barred")
    assert "barred" not in answer.json()["error"]
    assert Table.get("T1").called_at
    assert not Table.get("T1").seats.exists()
    assert TurnedAway.objects.get().card == "666"
