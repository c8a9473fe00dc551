"""Win, hold and variance by shift and by game."""

import pytest

from casino.db import locks
from payouts import closing, ledger
from payouts.models import Account, Booking
from payouts.reports.table_win import Master, Variance
from tests.payouts.support import DAY, at, correct, enter_drop, play, report, sign


def figures(kind, by, *keys):
    return {row["key"]: tuple(row[key] for key in keys) for row in report(kind, by=by)["rows"]}


@pytest.fixture
def counted_at_two(cast, table):
    """The day shift is counted at 14:10, and holds a round of 14:05. Then one session to 06:00."""
    sign(cast, "opener", 20_000, 6)
    play("A", 9, loses=300)
    late = play("B", 14.08, loses=100)
    sign(cast, "closer", 19_400, 14.17, carry_on=True)
    play("C", 16, loses=50)
    return late


def drop_by_shift(**dollars):
    for shift, amount in dollars.items():
        enter_drop(amount, shift=shift)


def test_a_shift_with_its_counts_has_its_own_win_and_the_rest_stays_together(counted_at_two, cast):
    sign(cast, "fill", 1_000, 18)
    sign(cast, "closer", 19_940, 29.9)
    drop_by_shift(day=1_000, swing=400, grave=100)

    assert figures(Master, "shift", "win", "drop", "hold", "fills") == {
        "day": ("400.00", "1000.00", 0.4, "0.00"),
        "Not counted by shift": ("40.00", "500.00", 0.08, "1000.00"),
    }
    assert figures(Variance, "shift", "recorded", "variance") == {
        "day": ("400.00", "0.00"),
        "Not counted by shift": ("50.00", "-10.00"),
    }
    assert report(Master, by="shift")["total"] == report(Master, by="table")["total"]


def test_a_correction_follows_its_shift_until_the_day_is_closed(counted_at_two, cast):
    sign(cast, "closer", 19_050, 22)
    drop_by_shift(day=1_000, swing=400, grave=0)
    correct(counted_at_two, void=True)
    shown = {"day": ("100.00",), "swing": ("0.00",)}
    assert figures(Variance, "shift", "variance") == shown

    closing.close(DAY, "books", "Under review")
    correct(play("A", 9, loses=300), void=True)

    assert figures(Variance, "shift", "variance") == shown


def test_one_box_for_two_shifts_gives_neither_a_win(counted_at_two, cast):
    sign(cast, "closer", 19_050, 22)
    assert figures(Master, "shift", "win") == {"Not counted by shift": (None,)}

    enter_drop(1_400)

    assert figures(Master, "shift", "win") == {"Not counted by shift": ("450.00",)}


def test_tables_add_up_by_game_and_a_mixed_day_names_both(cast, table):
    for code, games in {
        "T1": ["standard"],
        "T2": ["standard"],
        "T3": ["fortune", "standard"],
    }.items():
        for number, game in enumerate(games):
            play(f"{code}-R{number}", 9 + number, loses=100, table=code, game=game)
        sign(cast, "opener", 1_000, 6, code)
        sign(cast, "closer", 600, 13, code)
        enter_drop(500, table=code)

    assert figures(Master, "game", "win", "hold") == {
        "standard": ("200.00", 0.2),
        "fortune + standard": ("100.00", 0.2),
    }
    assert figures(Variance, "game", "variance")["fortune + standard"] == ("-100.00",)
    assert figures(Master, "shift", "win") == {"day": ("300.00",)}


def test_win_takes_off_a_prize_that_the_cage_paid(cast, table):
    sign(cast, "opener", 20_000, 6)
    play("A", 9, wins=1_000)
    filed = {"day": DAY, "played_on": DAY, "table": "T1", "round_id": "A"}
    paid = ledger.Posting(Booking(event=Booking.Event.TAX_FORM, at=at(9), **filed))
    paid.move(Account.TRAY, Account.CAGE_PRIZES, 950_00)
    with locks.locked_transaction("T1"):
        ledger.post("T1", "prize", [paid])
    sign(cast, "closer", 20_000, 14, carry_on=True)
    sign(cast, "closer", 20_000, 22)
    drop_by_shift(day=0, swing=0, grave=0)

    assert figures(Master, "table", "win", "off_tray") == {"T1": ("-950.00", "950.00")}
    assert figures(Variance, "shift", "counted", "variance") == {
        "day": ("-950.00", "0.00"),
        "swing": ("0.00", "0.00"),
    }
