"""The pay screen's amounts are the booked ones."""

import pytest

from paigow import catalog
from paigow.record import read_record
from paigow.settlement import settle
from tables.live import booked_result, play
from tables.models import Round
from tables.tablet import pay_screen
from tests.support import BANK, LOSER, MIS_SET_BANK, PUSHER, WINNER, step


def test_a_payout_is_read_from_the_books_and_not_settled_again(cast, table, monkeypatch):
    step(cast.d1, "seat", seat=1, wager=13)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **MIS_SET_BANK)
    step(cast.d1, "cards", seat=1, **WINNER)
    felt = step(cast.d1, "settle")
    monkeypatch.setattr("paigow.payoff.commission_cents", lambda *_: 0)  # as an upgrade might
    result = booked_result.payout(felt).result
    assert (result.hand(1).net_cents, result.commission_cents) == (12_35, 65)
    assert [finding["kind"] for finding in result.to_json()["findings"]] == ["house-way"]


@pytest.mark.parametrize("answer", ["take", "co-bank"])
def test_a_payout_read_back_pays_as_the_engine_settled(cast, answer):
    rules = catalog.game("fortune", {"fee": "1.00"})
    play.create_table("T1", rules, depth="bank")
    for seat, wager in {1: "25.01", 2: 40, 3: 100, 4: 10, 6: 30}.items():
        step(cast.d1, "seat", seat=seat, wager=wager, side={"fortune": 5})
    step(cast.d1, "slip")
    step(cast.d1, "bank", seat=6, answer=answer)
    step(cast.d1, "dice", dice=[12])
    step(cast.d1, "cards", **BANK)
    if answer == "take":
        step(cast.d1, "cards", seat=0, **PUSHER)
    step(cast.d1, "cards", seat=1, low="Ah Qs", high="8s 8h 8c 8d 2d")
    step(cast.d1, "declare", seat=2, outcome="push")
    step(cast.d1, "cards", seat=3, **LOSER)
    step(cast.d1, "irregularity", approver=cast.pit1, reason="exposed-card", seat=4)
    felt = step(cast.d1, "settle")

    booked, settled = (
        booked_result.payout(felt).result,
        settle(read_record(Round.objects.get().record), rules),
    )
    assert pay_screen.pay_instructions(booked, felt) == pay_screen.pay_instructions(settled, felt)
    assert booked.to_json() == settled.to_json()
