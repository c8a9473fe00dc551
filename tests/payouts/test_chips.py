from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from casino.models import House
from paigow import catalog
from payouts import chips, closing
from payouts.chips import Signers
from payouts.models import ChipSlip
from payouts.reports.registers import Corrections, FillsAndCredits
from payouts.reports.table_win import Master
from tables.live.play import create_table
from tests.payouts.support import DAY, NEXT, at, enter_drop, line, play, report, sign
from tests.refusals import refused

pytestmark = pytest.mark.usefixtures("table")


def test_the_worked_example_of_table_win(cast):
    sign(cast, "opener", 20_000, 8)
    sign(cast, "fill", 5_000, 12)
    sign(cast, "credit", 1_000, 15)
    sign(cast, "closer", 18_500, 23)
    enter_drop(8_000)
    total = report(Master)["total"]
    assert (total["win"], total["hold"]) == ("2500.00", 0.3125)


def test_a_tray_is_counted_in_the_chips_and_coins_that_pai_gow_uses(cast):
    one_of_each = dict.fromkeys((25, 50, 1_00, 2_00, 2_50, 5_00, 10_00, 20_00, 25_000_00), 1)
    assert chips.sign("T1", "opener", one_of_each, Signers(cast.d1, cast.pit1)).cents == 25_041_25


def test_hold_is_undefined_at_zero_drop(cast):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 1_010, 9)
    enter_drop(0)
    total = report(Master)["total"]
    assert (total["win"], total["hold"]) == ("10.00", None)


@pytest.mark.parametrize(
    "signers", [("pit1", "pit1"), ("d1", "d1"), ("d1", "d2"), ("pit2", "pit1")]
)
def test_it_takes_a_dealer_and_a_pit_boss_to_sign(cast, signers):
    with refused("wrong-signer" if len(set(signers)) == 2 else "same-person-twice"):
        Signers(*(getattr(cast, name) for name in signers))


def test_slips_out_of_turn_are_refused(cast):
    for kind in ("fill", "credit", "closer"):
        with refused("table-not-open"):
            sign(cast, kind, 100, 8)
    sign(cast, "opener", 100, 8)
    with refused("table-already-open", "Opener 1"):
        sign(cast, "opener", 100, 9)
    with refused("no-chips"):
        sign(cast, "fill", 0, 9)
    assert ChipSlip.objects.count() == 1


def test_an_opener_that_differs_from_the_closer_needs_a_note_and_is_reported(cast):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 900, 10)
    with refused("opener-differs", "Closer 1", "$900.00"):
        sign(cast, "opener", 875, 12)
    sign(cast, "opener", 875, 12, note="A green chip is missing")
    [row] = report(Corrections)["rows"]
    assert (row["event"], row["note"]) == (
        "Differs from its closer by −$25.00",
        "A green chip is missing",
    )


def test_a_void_slip_keeps_its_number_and_counts_for_nothing(cast):
    sign(cast, "opener", 1_000, 8)
    wrong = sign(cast, "fill", 500, 9)
    chips.void(wrong, Signers(cast.d2, cast.pit2, "Wrong table"))
    sign(cast, "fill", 300, 10)
    with refused("already-void"):
        chips.void(wrong, Signers(cast.d2, cast.pit2, "Again"))
    register = report(FillsAndCredits)
    assert [(row["slip"], row.get("fill"), row["note"]) for row in register["rows"]] == [
        ("Fill 1", None, "Void, was $500.00: Wrong table"),
        ("Fill 2", "300.00", ""),
    ]
    assert line().chips("fill") == 300_00


def test_a_form_sent_twice_is_one_slip(cast):
    sign(cast, "opener", 1_000, 8)
    signed = Signers(cast.d1, cast.pit1, at=at(9))
    assert chips.sign("T1", "fill", {500: 20}, signed) == chips.sign(
        "T1", "fill", {500: 20}, signed
    )
    with refused("form-already-sent", "Fill 1"):
        chips.sign("T1", "fill", {500: 40}, signed)
    assert line().chips("fill") == 100_00


def test_tables_that_sign_at_once_share_one_run_of_numbers(transactional_db, cast):
    def open_and_fill(code):
        try:
            sign(cast, "opener", 1_000, 8, table=code)
            return [sign(cast, "fill", 100, 9, table=code).number for _ in range(5)]
        finally:
            connection.close()

    codes = [create_table(f"P{n}", catalog.game("standard")).code for n in range(4)]
    with ThreadPoolExecutor(4) as pool:
        numbers = [number for run in pool.map(open_and_fill, codes) for number in run]
    assert sorted(numbers) == list(range(1, 21))


def test_two_sessions_make_one_day(cast):
    sign(cast, "opener", 1_000, 8)
    play("R1", 9, loses=50)
    sign(cast, "closer", 1_050, 10)
    sign(cast, "opener", 1_050, 20)
    play("R2", 26, wins=20)
    sign(cast, "closer", 931, 27)
    enter_drop(100)
    assert (line().win, line().variance) == (31_00, 0)


def test_a_table_that_runs_past_the_day_s_end_balances_on_both_days(cast):
    sign(cast, "opener", 1_000, 8)
    play("before", 29, loses=50)
    play("between", 30.1, loses=30)
    sign(cast, "closer", 1_080, 30.2, carry_on=True)
    play("after", 31, wins=100)
    sign(cast, "closer", 985, 32)
    enter_drop(0)
    enter_drop(0, NEXT)
    assert [(line(day).win, line(day).variance) for day in (DAY, NEXT)] == [(80_00, 0), (-95_00, 0)]


def test_play_before_a_late_closer_needs_no_count_of_its_own(cast):
    sign(cast, "opener", 1_000, 20)
    play("R1", 31, loses=30)
    sign(cast, "closer", 1_030, 32)
    enter_drop(0)
    assert not any(check.problems for check in closing.checklist(NEXT))


def test_correcting_a_closer_corrects_the_opener_that_it_became(cast):
    sign(cast, "opener", 1_000, 8)
    typo = sign(cast, "closer", 10_000, 30, carry_on=True)
    chips.correct(typo, {100: 1_000}, Signers(cast.d1, cast.pit1, "One zero too many"))
    assert (line().chips("closer"), line(NEXT).chips("opener")) == (1_000_00, 1_000_00)
    assert chips.session_of("T1").current_opener.day == NEXT
    assert ChipSlip.objects.get(pk=typo.pk).is_void


def test_correcting_a_closer_leaves_a_separately_counted_opener_as_counted(cast):
    sign(cast, "opener", 1_000, 8)
    typo = sign(cast, "closer", 1_100, 10)
    sign(cast, "opener", 1_000, 12, note="The closer looks wrong")
    chips.correct(typo, {100: 990}, Signers(cast.d1, cast.pit1, "Recounted on video"))
    opener = chips.session_of("T1").current_opener
    assert (opener.cents, opener.gap_cents) == (1_000_00, 10_00)


def test_a_house_without_chip_counts_closes_on_its_rounds_alone(cast):
    House.objects.create(pk=1, chip_counts=False)
    play("R1", 9, wins=20)
    with refused("chip-counts-off"):
        sign(cast, "opener", 1_000, 8)
    assert closing.close(DAY, "books").waived == []
