from django.core.management import call_command
from django.db.models import Sum

from casino.db import locks
from paigow.record import Correction
from payouts import ledger
from payouts.models import Entry, Total
from tables.models import Finding
from tables.rounds import booking
from tests.support import BANK, LOSER, WINNER, a_record, book


def totals():
    rows = Total.objects.values_list("name").annotate(sum=Sum("value"))
    return {name: value for name, value in rows if value}


def test_a_win_is_booked_with_its_commission_and_rounding_apart(db):
    book(a_record(rules={"rounding": "up-25"}))
    assert totals() == {
        "rounds": 1,
        "hands": 1,
        "wagered": 13_00,
        "wagers": -13_00,
        "commission": 65,
        "rounding": 10,
        "tray": 12_25,
    }


def test_the_worked_example_of_a_player_bank(db):
    house_hand = {"seat": 0, "wager": 50, "declared": "lose"}
    hands = [house_hand, {"seat": 1, "wager": 100, **LOSER}, {"seat": 2, "wager": 60, **WINNER}]
    book(a_record(bank={"seat": 3, **BANK}, hands=hands))
    assert sorted(Entry.objects.values_list("debit", "credit", "cents")) == [
        ("house-hand", "player-bank", 50_00),
        ("player-bank", "tray", 60_00),
        ("player-bank", "tray", 90_00),
        ("tray", "commission", 3_00),
        ("tray", "commission", 4_50),
        ("tray", "player-bank", 100_00),
    ]


def test_what_moved_wrongly_has_its_own_accounts(db):
    hand = {"seat": 1, "wager": 13, "paid": "20.00", "commission_taken": "0.50", **WINNER}
    round = book(a_record(hands=[hand]))
    assert totals()["payout-errors"] == -7_50
    assert totals()["commission-errors"] == -15
    assert totals()["tray"] == 20_00
    assert sorted(round.findings.values_list("kind", "cost_cents")) == [
        ("commission", 15),
        ("payout", 7_50),
    ]


def progressive(id, cards, **fields):
    hand = {"seat": 1, "wager": 10, "side": {"progressive": 1}, **cards}
    return a_record(id=id, game="progressive", hands=[hand], **fields)


JACKPOT = {"low": "Ah Kh", "high": "Qh Jh Th 9h 8h"}


def test_a_late_jackpot_never_overdraws_the_meter(db):
    book(progressive("R1", LOSER))
    round = book(progressive("R2", JACKPOT, meter="50000"))
    assert ledger.read_meter("progressive") == 10_000_00
    assert round.findings.filter(kind="meter").exists()
    call_command("verify")


def test_a_correction_that_finds_a_jackpot_never_overdraws_the_meter(db):
    book(progressive("R1", LOSER, meter="50000"), progressive("R2", JACKPOT, meter="50000.20"))
    people = {"asked_by": "pit1", "approved_by": "pit2", "at": "2026-03-15T01:00:00-07:00"}
    hands = progressive("R1", JACKPOT)["hands"]
    with locks.locked_transaction("T1"):
        booking.correct("R1", Correction.read({"reason": "Misread", "hands": hands, **people}))
    assert ledger.read_meter("progressive") == 10_000_00
    assert Finding.objects.filter(kind="meter", round="R1", cost_cents=40_000_20).exists()
    call_command("verify")
