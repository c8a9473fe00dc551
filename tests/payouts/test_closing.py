from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.core.management import call_command
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import House
from paigow import catalog
from paigow.random_rounds import random_round
from paigow.record import read_record
from paigow.settlement import settle
from payouts import chips, closing, days, prizes, reconciliation
from payouts.exports.printout import Printout
from payouts.models import Booking
from payouts.query import Query
from payouts.reconciliation import Status
from payouts.reports.catalog import REPORTS
from payouts.reports.journal import Journal
from payouts.reports.rake import Rake
from payouts.reports.registers import Corrections
from payouts.reports.table_win import Master, Variance
from tests.payouts.support import DAY, TODAY, at, correct, enter_drop, line, play, report, sign
from tests.refusals import refused
from tests.support import BANK, WINNER, a_record, book, step

pytestmark = pytest.mark.usefixtures("table")


def outstanding(day):
    return [problem.text for check in closing.checklist(day) for problem in check.problems]


def simulate_day(cast, overpaid=0):
    """Keeps the tray by its own arithmetic, from what each player won, apart from the ledger."""
    rng, rules = Random(5), catalog.game("standard")
    tray, box = 20_000_00, 0
    sign(cast, "opener", tray / 100, 6)
    for n in range(40):
        where = {"id": f"R{n}", "table": "T1", "dealer": "d1", "at": at(7 + n / 2).isoformat()}
        record = random_round(rng, rules, **where)
        result = settle(read_record(record), rules)
        players = [due for due in (*result.hands, result.bank) if due.seat]
        buy_in = rng.choice([0, 100_00, 300_00])
        tray, box = tray - buy_in - sum(due.net_cents for due in players), box + buy_in
        book(record)
        if n == 15:
            tray += sign(cast, "fill", 5_000, 15).cents
        if n == 30:
            tray -= sign(cast, "credit", 1_000, 22).cents + overpaid
    sign(cast, "closer", tray / 100, 29)
    enter_drop(box / 100)


def test_a_whole_day_closes_to_zero_variance(cast):
    simulate_day(cast)
    assert (line().variance, line().status, outstanding(DAY)) == (0, Status.BALANCED, [])
    heads = chain.heads()
    assert closing.close(DAY, "books").heads == heads
    call_command("verify")


def test_an_overpayment_confirmed_as_shown_is_exactly_the_variance(cast):
    simulate_day(cast, overpaid=37_50)
    assert report(Variance)["total"]["variance"] == "-37.50"
    with refused("close-needs-reason", "−$37.50"):
        closing.close(DAY, "books")
    reconciliation.explain("T1", DAY, -37_50, "Seat 4 was paid twice", "books")
    assert closing.close(DAY, "books").waived == []
    assert report(Variance)["rows"][0]["note"] == "Seat 4 was paid twice (books)"


def test_the_journal_leaves_in_the_tray_what_was_counted_there(cast):
    simulate_day(cast, overpaid=37_50)
    debits = Counter()
    for row in Journal().sheet(Query(DAY, DAY, "account")).rows:
        debits[row.cells["account"]] += row.cells.get("debit", 0) - row.cells.get("credit", 0)
    assert debits.total() == 0
    assert debits["tray"] == line().chips("closer") - 20_000_00
    assert (debits["over-short"], debits["cage"]) == (37_50, -4_000_00)


def short_day(cast):
    """Seat 1 was due $95 and was paid $195, which nobody recorded."""
    sign(cast, "opener", 1_000, 8)
    round = play("R1", 9, wins=100)
    sign(cast, "closer", 805, 10)
    enter_drop(0)
    return round


def test_an_explanation_lapses_when_the_variance_changes(cast):
    short_day(cast)
    reconciliation.explain("T1", DAY, -100_00, "Paid twice", "books")
    enter_drop(40, reason="Two bills were stuck in the box")
    assert line().status == Status.UNEXPLAINED
    with refused("stale-page"):
        reconciliation.explain("T1", DAY, -100_00, "Paid twice", "books")


def test_a_closed_day_s_reports_never_change(cast):
    round = short_day(cast)
    closing.close(DAY, "books", "Waiting for the video")

    def printed():
        made = [
            Printout.of(r(), Query(DAY, DAY, by)) for r in REPORTS for by in r.groupings or [""]
        ]
        return [(printout.sheet, printout.to_date) for printout in made]

    before = printed()
    correct(round, hands=[{"seat": 1, "wager": 100, "paid": 195, **WINNER}])
    play("late", 9.5, wins=20)
    play("earlier-in-the-month", -36, wins=20)
    enter_drop(60, reason="Found in the box")
    House.objects.create(pk=1, variance_threshold_cents=500_00)
    with refused("day-closed"):
        chips.correct(chips.session_of("T1").closer, {}, chips.Signers(cast.d1, cast.pit1, "Typo"))
    with refused("day-closed"):
        reconciliation.explain("T1", DAY, -100_00, "Paid twice", "books")
    assert printed() == before
    assert report(Rake, TODAY)["total"]["commission"] == "2.00"
    assert {row["event"] for row in report(Corrections, TODAY)["rows"]} >= {
        "Reversed, for 2026-03-14",
        "Corrected, for 2026-03-14",
        "Entered late, for 2026-03-12",
        "Recounted, for 2026-03-14",
    }
    call_command("verify")


def test_a_later_correction_cancels_the_old_variance_and_leaves_today_s_count_alone(cast):
    round = short_day(cast)
    closing.close(DAY, "books", "Waiting for the video")
    signed = chips.Signers(cast.d1, cast.pit1)
    chips.sign("T1", "opener", {100: 805}, signed)
    correct(round, hands=[{"seat": 1, "wager": 100, "paid": 195, **WINNER}])
    chips.sign("T1", "closer", {100: 805}, chips.Signers(cast.d1, cast.pit1))
    enter_drop(0, TODAY)
    variance = report(Variance, DAY, TODAY)
    assert [(row["status"], row["variance"]) for row in variance["rows"]] == [
        ("Explanation due", "-100.00"),
        ("Balanced", "0.00"),
        ("Adjustment for 2026-03-14", "100.00"),
    ]
    assert variance["total"]["variance"] == "0.00"


def test_a_drop_that_comes_after_the_close_is_an_adjustment(cast):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 700, 10)
    closed = closing.close(DAY, "books", "The box is jammed")
    assert closed.waived == ["T1 on 2026-03-14 has no drop"]
    enter_drop(300)
    assert report(Master)["total"]["win"] == "-300.00"
    assert report(Master, DAY, TODAY)["total"]["win"] == "0.00"


def test_an_open_table_blocks_the_close_whatever_the_reason(cast):
    sign(cast, "opener", 1_000, 8)
    with refused("close-blocked", "T1", "2026-03-14"):
        closing.close(DAY + timedelta(days=2), "books", "In a hurry")


def settle_on_the_tablet(dealer):
    step(dealer, "seat", seat=1, wager=20)
    step(dealer, "dice", dice=[9])
    step(dealer, "cards", seat=0, **BANK)
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")


def test_an_unconfirmed_round_blocks_the_closer_and_the_close(cast):
    chips.sign("T1", "opener", {100: 100}, chips.Signers(cast.d1, cast.pit1))
    settle_on_the_tablet(cast.d1)
    with refused("payment-unconfirmed"):
        chips.sign("T1", "closer", {100: 81}, chips.Signers(cast.d1, cast.pit1))
    House.objects.create(pk=1, chip_counts=False)
    with refused("close-blocked", "T1-0001", "T1"):
        closing.close(TODAY, "books", "In a hurry")
    step(cast.d1, "pay")
    closing.close(TODAY, "books")


def test_play_after_an_early_close_is_tomorrow_s_and_is_no_adjustment(cast):
    tomorrow = TODAY + timedelta(days=1)
    closing.close(TODAY, "books")
    chips.sign("T1", "opener", {100: 100}, chips.Signers(cast.d1, cast.pit1))
    settle_on_the_tablet(cast.d1)
    step(cast.d1, "pay")
    chips.sign("T1", "closer", {100: 81}, chips.Signers(cast.d1, cast.pit1))
    enter_drop(0, tomorrow)
    assert (line(tomorrow).recorded, line(tomorrow).variance) == (-19_00, 0)


def test_the_checklist_asks_after_a_paper_slip_until_it_is_imported(cast):
    House.objects.create(pk=1, chip_counts=False)
    step(cast.d1, "seat", seat=1, wager=20)
    step(cast.d1, "slip")
    assert outstanding(TODAY) == ["Round T1-0001 at T1 is still only on its paper slip"]
    noted = Booking.objects.get(event="slip")
    hand = {"seat": 1, "wager": 20, **WINNER}
    book(a_record(id=noted.round_id, at=noted.at.isoformat(), hands=[hand]))
    assert outstanding(TODAY) == []


def test_a_table_in_play_with_no_count_is_on_the_checklist(cast):
    play("R1", 9, wins=20)
    assert outstanding(DAY) == ["T1 on 2026-03-14 has no chip count"]


def test_a_day_closes_once_and_not_before_it_begins(cast):
    closing.close(DAY, "books")
    for day, code in ((DAY, "day-closed"), (TODAY + timedelta(days=1), "day-not-begun")):
        with refused(code):
            closing.close(day, "books")


def test_a_prize_that_is_still_held_needs_a_reason_to_close_over(table):
    House.objects.create(pk=1, chip_counts=False)
    play("R1", 9, wins=20)
    today = days.today(House.get())

    def hold(**options):
        with locks.locked_transaction("T1"):
            prizes.hold("T1", "R1", {(1, "fortune"): 2_500_00}, timezone.now(), **options)

    hold()
    with refused("close-needs-reason", "$2,500.00 for seat 1 of round R1"):
        closing.close(today, "books")

    hold(undo=True)
    assert closing.close(today, "books").waived == []
