"""A table with two meters, one of which has a ceiling and a reserve."""

import random
from datetime import date

import pytest
from django.core.management import call_command
from django.utils import timezone

from casino.db import locks
from paigow import catalog
from paigow.meters import Pot
from paigow.record import Correction
from payouts import ledger
from payouts.query import Query
from payouts.reports.side_bets import Progressive
from tables.live import play
from tables.models import Round
from tables.rounds import booking
from tests.support import PIN

BANK = {"low": "Kd 9c", "high": "Ks 7c 5s 3d 2c"}
HANDS = {"loser": "7d 6s Qs 9s 8d 4h 2s", "jackpot": "As Ah Ad Ac Jk 4d 3s"}
CAPPED = {
    "name": "capped",
    "title": "Capped",
    "meter": {"seed": 100, "percent": 50, "ceiling": 160},
    "lines": [{"name": "Five aces", "hand": {"holds": "five-of-a-kind"}, "meter_percent": 100}],
}


def hands(kind):
    side = {"progressive": 1, "capped": 100}
    return [{"seat": 1, "wager": 10, "side": side, "cards": HANDS[kind]}]


@pytest.fixture
def deal(cast, api_of):
    rules = {"name": "two", "title": "Two meters", "side_bets": ["progressive", CAPPED]}
    play.create_table("T1", catalog.read(rules))
    client = api_of(cast.d1, "T1")

    def deal(round_id, kind):
        body = {"id": round_id, "dice": [8], "bank": BANK, "hands": hands(kind)}
        answer = client.post("/api/v1/rounds/", body | {"approval": {"by": "pit1", "pin": PIN}})
        assert answer.status_code == 201, answer.content
        return answer.json()

    return deal


def pot():
    return Pot(ledger.read_meter("capped"), ledger.read_reserve("capped"))


def pot_after(kinds):
    """Each bet gives $50."""
    meter, reserve = 100, 0
    for kind in kinds:
        meter, reserve = min(meter + 50, 160), reserve + max(meter + 50 - 160, 0)
        if kind == "jackpot":
            meter, reserve = 100, max(reserve - 100, 0)
    return Pot(meter * 100, reserve * 100)


def test_the_reserve_takes_what_is_past_the_ceiling_and_funds_the_next_seed(deal):
    for number in range(3):
        deal(f"R{number}", "loser")
    assert (pot(), ledger.read_meter("progressive")) == ((160_00, 90_00), 10_000_60)

    assert deal("J", "jackpot")["hands"][0]["side"]["capped"] == "60.00"

    assert pot() == (100_00, 40_00)
    sheet = Progressive().sheet(Query(date(2020, 1, 1), date(2100, 1, 1), "bet"))
    cells = next(row.cells for row in sheet.rows if row.cells["key"] == "capped")
    figures = ("contributions", "seeding", "jackpots", "closing", "reserve")
    assert [cells[name] for name in figures] == [200_00, 100_00, 160_00, 140_00, 40_00]
    call_command("verify")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_a_correction_leaves_both_as_if_the_round_had_always_stood_so(deal, seed):
    rng = random.Random(seed)
    kinds = rng.choices(["loser", "jackpot"], [3, 1], k=8)
    for number, kind in enumerate(kinds):
        deal(f"R{number}", kind)
    assert pot() == pot_after(kinds)
    for number in rng.sample(range(8), 4):
        kinds[number] = kind = rng.choice(["loser", "jackpot", None])
        change = {"hands": hands(kind)} if kind else {"void": True}
        people = {"asked_by": "pit1", "approved_by": "pit2", "at": timezone.now()}
        with locks.locked_transaction("T1"):
            booking.correct(f"R{number}", Correction.read({"reason": "Video", **change, **people}))
        assert pot() == pot_after(filter(None, kinds))
    call_command("verify")


def test_a_slip_gives_each_meter_and_a_late_bet_stops_at_the_ceiling(deal, tmp_path):
    deal("R0", "loser")
    at = timezone.now().isoformat()
    slips = tmp_path / "slips.csv"
    slips.write_text(
        "id,table,dealer,at,dice,meter.capped,seat,wager,cards,side.capped\n"
        f"P1,T1,d1,{at},8,120,0,,{BANK['low']} {BANK['high']},\n"
        f"P1,,,,,,1,10,{HANDS['loser']},100\n"
    )
    call_command("import_rounds", str(slips))
    assert Round.objects.get(pk="P1").record["meters"] == {"capped": "120.00"}
    assert pot() == (160_00, 40_00)
    call_command("verify")
