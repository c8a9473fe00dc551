"""Each round is set against the count that holds its chips, whatever day it is filed under."""

from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import call_command
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from payouts import chips, closing
from payouts.models import Booking, ClosedDay, Overrun
from payouts.query import Query
from payouts.reconciliation import Status
from payouts.reports.adjustment import Adjustments
from payouts.reports.drilldown import Drilldown
from payouts.reports.journal import Journal
from payouts.reports.query_form import QueryForm
from payouts.reports.rake import Rake
from payouts.reports.registers import Corrections
from payouts.reports.side_bets import SideBets
from payouts.reports.table_win import Master, Variance
from pit import floor
from tables.models import Round
from tests.payouts.support import DAY, NEXT, at, correct, enter_drop, line, play, report, sign
from tests.refusals import refused
from tests.support import BANK, WINNER, a_record, book, step

pytestmark = pytest.mark.usefixtures("table")


@pytest.fixture
def set_clock(monkeypatch):
    return lambda hours: monkeypatch.setattr(timezone, "now", lambda: at(hours))


@pytest.fixture
def deal(cast, set_clock):
    """Seat 1 wins on the tablet, and the payment is confirmed as shown."""

    def deal(hours, wager):
        set_clock(hours)
        round_id = step(cast.d1, "seat", seat=1, wager=wager).round_id
        step(cast.d1, "dice", dice=[9])
        step(cast.d1, "cards", seat=0, **BANK)
        step(cast.d1, "cards", seat=1, **WINNER)
        step(cast.d1, "settle")
        step(cast.d1, "pay")
        return Round.objects.get(pk=round_id)

    return deal


def correct_paid(round, wager, paid):
    correct(round, hands=[{"seat": 1, "wager": wager, "paid": paid, **WINNER}])


def variances(first=DAY, last=NEXT):
    rows = report(Variance, first, last)["rows"]
    return [(row["day"][-2:], row["status"], row["variance"]) for row in rows]


def over_short(first, last):
    rows = Journal().sheet(Query(first, last, "account")).rows
    cells = (row.cells for row in rows if row.cells["account"] == "over-short")
    return sum(one.get("debit", 0) - one.get("credit", 0) for one in cells)


def opened(url):
    query = QueryForm(Adjustments(), dict(parse_qsl(urlsplit(url).query))).query()
    return Adjustments().sheet(query)


BALANCED = [("14", "Balanced", "0.00"), ("15", "Balanced", "0.00")]


def finish_both_days(cast, dollars):
    sign(cast, "closer", dollars, 40)
    enter_drop(0)
    enter_drop(0, NEXT)


@pytest.fixture
def overpaid_after_the_hour(cast, deal):
    """At 06:03 a $200 win, due $190, is paid $290. The tray is counted at 06:10."""
    sign(cast, "opener", 1_000, 8)
    round = deal(30.05, 200)
    sign(cast, "closer", 710, 30.17, carry_on=True)
    finish_both_days(cast, 710)
    return round


def test_a_correction_follows_its_round_into_the_earlier_count(overpaid_after_the_hour):
    assert [line(day).variance for day in (DAY, NEXT)] == [-100_00, 0]
    correct_paid(overpaid_after_the_hour, 200, 290)
    assert variances() == BALANCED
    for day in (DAY, NEXT):
        closing.close(day, "books")
        assert variances() == BALANCED
    call_command("verify")


def test_once_that_count_s_day_is_closed_the_correction_is_an_adjustment(overpaid_after_the_hour):
    closing.close(DAY, "books", "Waiting for the video")
    correct_paid(overpaid_after_the_hour, 200, 290)
    wanted = [
        ("14", "Explanation due", "-100.00"),
        ("15", "Balanced", "0.00"),
        ("15", "Adjustment for 2026-03-14", "100.00"),
    ]
    assert variances() == wanted
    closing.close(NEXT, "books")
    assert variances() == wanted
    row = Variance().sheet(Query(NEXT, NEXT, "table-day")).rows[-1]
    assert opened(row.links["variance"]).total.cells["variance"] == 100_00


def test_rake_inside_win_is_that_of_the_rounds_in_the_count(overpaid_after_the_hour):
    def inside():
        return [report(Master, day)["total"]["rake"] for day in (DAY, NEXT)]

    assert (inside(), report(Rake, NEXT)["total"]["rake"]) == (["10.00", "0.00"], "10.00")
    closing.close(DAY, "books", "Waiting for the video")
    play("late", 9, wins=660)
    assert (inside(), report(Rake, NEXT)["total"]["rake"]) == (["10.00", "0.00"], "43.00")


def test_a_paper_round_from_before_the_closer_may_be_imported_after_it(cast):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 905, 30.17, carry_on=True)
    play("before", 30.05, wins=100)
    play("after", 30.5, loses=20)
    finish_both_days(cast, 925)
    assert variances() == BALANCED


def test_a_corrected_count_stays_where_the_chips_were_counted(cast, deal):
    sign(cast, "opener", 1_000, 8)
    deal(30.05, 100)
    typo = sign(cast, "closer", 9_050, 30.17, carry_on=True)
    deal(31, 20)
    chips.correct(typo, {100: 905}, chips.Signers(cast.d1, cast.pit1, "A zero too many", at=at(32)))
    finish_both_days(cast, 886)
    assert variances() == BALANCED


def test_the_clock_may_step_back_between_a_round_and_the_closer(cast, deal):
    sign(cast, "opener", 1_000, 8)
    deal(30.2, 100)
    sign(cast, "closer", 905, 30.05, carry_on=True)
    finish_both_days(cast, 905)
    assert variances() == BALANCED


@pytest.mark.parametrize("hours", [30.02, 29.95])
def test_the_clock_may_step_back_between_the_closer_and_a_round(cast, deal, set_clock, hours):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 1_000, 30.1, carry_on=True)
    deal(hours, 100)
    set_clock(39)
    enter_drop(0)
    closing.close(DAY, "books")
    finish_both_days(cast, 905)
    assert variances() == BALANCED


def test_a_table_does_not_go_back_a_day_with_the_clock(cast, deal):
    sign(cast, "opener", 1_000, 8)
    deal(30.05, 100)
    sign(cast, "closer", 905, 30.1, carry_on=True)
    sign(cast, "closer", 905, 29.95, carry_on=True)
    assert chips.session_of("T1").current_opener.day == NEXT
    finish_both_days(cast, 905)
    assert variances() == BALANCED


def test_the_tablet_s_note_places_a_paper_round_when_the_clock_has_stepped_back(cast, set_clock):
    sign(cast, "opener", 1_000, 8)
    sign(cast, "closer", 1_000, 30.1, carry_on=True)
    set_clock(29.95)
    step(cast.d1, "seat", seat=1, wager=100)
    step(cast.d1, "slip")
    set_clock(41)
    play(Booking.objects.get(event="slip").round_id, 29.95, wins=100)
    finish_both_days(cast, 905)
    assert variances() == BALANCED


@pytest.fixture
def closed_early(cast, set_clock):
    set_clock(20)
    closing.close(DAY, "books")
    sign(cast, "opener", 1_000, 20.5)


def test_a_correction_after_an_early_close_balances_the_open_day(cast, closed_early, deal):
    correct_paid(deal(21, 200), 200, 290)
    sign(cast, "closer", 710, 22)
    enter_drop(0, NEXT)
    assert (variances(), over_short(DAY, NEXT)) == (BALANCED[1:], 0)
    assert [row["event"] for row in report(Corrections, NEXT)["rows"]] == ["Reversed", "Corrected"]
    call_command("verify")


def test_a_paper_round_after_an_early_close_balances_the_open_day(cast, closed_early, set_clock):
    sign(cast, "closer", 905, 22)
    set_clock(23)
    play("paper", 21, wins=100)
    enter_drop(0, NEXT)
    assert variances() == BALANCED[1:]


def test_a_closer_waits_for_the_round_in_play(cast):
    sign(cast, "opener", 1_000, 8)
    step(cast.d1, "seat", seat=1, wager=20)
    step(cast.d1, "dice", dice=[9])
    with refused("round-in-play", "T1-0001"):
        sign(cast, "closer", 1_000, 9)
    step(cast.d1, "slip")
    sign(cast, "closer", 1_000, 9)


def test_each_closed_day_has_its_own_adjustment_that_opens_to_its_sum(cast, set_clock):
    sign(cast, "opener", 1_000, 8)
    first = play("R1", 9, wins=100)
    sign(cast, "closer", 805, 30, carry_on=True)
    finish_both_days(cast, 805)
    closing.close(NEXT, "books", "Waiting for the video")
    set_clock(60)
    today = NEXT + timedelta(days=1)
    correct_paid(first, 100, 195)
    play("late", 35, wins=20)
    enter_drop(10, NEXT, reason="A bill was stuck")
    correct(play("today", 59, wins=40), void=True)
    rows = Variance().sheet(Query(today, today, "table-day")).rows
    amounts = ("counted", "recorded", "variance")
    assert [(row.cells["status"], *map(row.cells.get, amounts)) for row in rows] == [
        ("Adjustment for 2026-03-14", 0, -100_00, 100_00),
        ("Adjustment for 2026-03-15", 10_00, -19_00, 29_00),
    ]
    for row in rows:
        total = opened(row.links["recorded"]).total
        assert [total.cells[key] for key in amounts] == [row.cells[key] for key in amounts]
    for by in Master.groupings:
        master = report(Master, today, by=by)
        assert [(row["win"], row["hold"]) for row in (*master["rows"], master["total"])] == [
            ("10.00", None)
        ] * 2


@pytest.mark.parametrize("closed", [False, True])
def test_a_drop_with_no_counts_is_in_the_books_but_is_no_win(cast, closed):
    enter_drop(500)
    if closed:
        closing.close(DAY, "books", "Never counted")
    master = report(Master)
    for row in (*master["rows"], master["total"]):
        assert (row["drop"], row["win"], row["hold"]) == ("500.00", None, None)
    assert "no chip count" in master["notes"][0]
    assert report(Variance)["total"]["variance"] is None
    assert (report(Journal)["total"]["debit"], over_short(DAY, DAY)) == ("500.00", 0)
    sign(cast, "opener", 1_000, 32)
    sign(cast, "closer", 700, 33)
    enter_drop(400, NEXT)
    total = report(Master, DAY, NEXT)["total"]
    assert (total["drop"], total["win"], total["hold"]) == ("900.00", "100.00", 0.25)


def test_voiding_a_closed_day_s_round_changes_no_count_of_rounds(cast, set_clock):
    old = play("old", 9, wins=20)
    closing.close(DAY, "books", "Never counted")
    set_clock(40)
    play("new", 35, wins=20)
    correct(play("late", 10, wins=20), void=True)
    correct(old, void=True)
    assert [row["rounds"] for row in report(Rake, DAY, NEXT, "day")["rows"]] == [1, 1]
    assert report(Drilldown, NEXT, figure="rounds")["total"] == {"amount": 1}
    assert [tile.rounds_today for tile in floor.tiles(cast.pit1, None, NEXT, at(40))] == [1]


def test_voiding_a_closed_day_s_round_changes_no_count_of_side_bets(cast, set_clock):
    trips = {
        "seat": 1,
        "wager": 20,
        "side": {"fortune": 5},
        "low": "Ah Qs",
        "high": "8s 8h 8c 4d 2d",
    }
    old = book(a_record(id="old", game="fortune", at=at(9).isoformat(), hands=[trips]))
    closing.close(DAY, "books", "Never counted")
    set_clock(40)
    book(a_record(id="new", game="fortune", at=at(35).isoformat(), hands=[trips]))
    correct(old, void=True)
    rows = report(SideBets, DAY, NEXT, "day")["rows"]
    assert [(row["bets"], row["hits"]) for row in rows] == [(1, 1), (1, 1)]
    assert report(Drilldown, NEXT, figure="hits")["total"] == {"amount": 1}


def test_a_day_that_the_first_release_closed_stays_as_signed(overpaid_after_the_hour):
    """That release left the correction out of the overrun, and signed for a variance of $100."""
    correct_paid(overpaid_after_the_hour, 200, 290)
    where = {"table": "T1", "day": NEXT, "at": at(30.17), "counted_on": DAY}
    with locks.locked_transaction(closing_day=True):
        chain.seal("T1", "Closer 1", [Overrun(**where, rounds=1, win_cents=-190_00)])
        signed = ClosedDay(day=DAY, by="books", at=at(41), heads=chain.heads())
        chain.seal(chain.PROPERTY, "close", [signed])
    assert (line().variance, line().rake, line(NEXT).status) == (-100_00, 0, Status.BALANCED)
    row = Variance().sheet(Query(NEXT, NEXT, "table-day")).rows[-1]
    assert row.cells["variance"] == opened(row.links["variance"]).total.cells["variance"] == 100_00
    call_command("verify")
