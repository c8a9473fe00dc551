from django.db.models import Sum

from payouts.models import Entry, Total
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
