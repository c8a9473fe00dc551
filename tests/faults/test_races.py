"""Each race is forced: one side is held between its checks and its write while the other runs.

Each has a control, in which the locks are taken away and the promise must break.
"""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from django.db import connection

from casino.db import locks
from casino.history import chain
from casino.models import House
from integrity.verify import verify
from paigow import catalog
from paigow.errors import Conflict
from paigow.felt import moves
from paigow.record import read_record
from payouts import closing, days, ledger
from payouts.models import Booking
from pit import corrections
from tables.api import live_rounds
from tables.live import play
from tables.models import Correction, Step, Table
from tests.services import wait_for
from tests.support import BANK, WINNER, a_record, book

pytestmark = pytest.mark.django_db(transaction=True)

SEVEN_CARD_STRAIGHT_FLUSH = {"low": "Th 9h", "high": "8h 7h 6h 5h 4h"}
BANK_WITHOUT_HEARTS = {"low": "Kd 9c", "high": "As 7d 5s 3d 2c"}


@pytest.fixture
def race(monkeypatch):
    """Runs two functions against each other, and gives what each returned or raised."""
    about_to_write, go_on = threading.Event(), threading.Event()
    seal = chain.seal_all

    def held_once(*arguments):
        if not about_to_write.is_set():
            about_to_write.set()
            go_on.wait(60)
        return seal(*arguments)

    def attempt(function):
        try:
            return function()
        except Exception as error:
            return error
        finally:
            connection.close()

    def run(first, second):
        monkeypatch.setattr(chain, "seal_all", held_once)
        with ThreadPoolExecutor(2) as threads:
            held = threads.submit(attempt, first)
            wait_for(lambda: about_to_write.is_set() or held.done(), "the first to reach its write")
            assert not held.done(), held.result()
            rival = threads.submit(attempt, second)
            if connection.vendor == "postgresql":
                wait_for(lambda: rival.done() or someone_waits_for_a_lock(), "the second")
            else:
                wait([rival], 0.3)  # SQLite does not say who is waiting
            go_on.set()
        return held.result(), rival.result()

    return run


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid() "
            "AND (wait_event_type = 'Lock' OR query LIKE '%pg_try_advisory_xact_lock%')"
        )
        return cursor.rowcount > 0


def live_round(code, dealer, approver=None, bank=BANK, **hand):
    hands = [{"seat": 1, "wager": "25", **(hand or WINNER)}]
    record = {"id": uuid.uuid4().hex, "dice": [9], "bank": {"seat": 0, **bank}, "hands": hands}
    return live_rounds.book_live(read_record(record), code, dealer, approver)[0]


def two_tablets(race, cast):
    version = play.create_table("T1", catalog.game("standard")).version

    def tablet(seat):
        move = moves.TakeSeat.read({"seat": seat, "wager": 25})
        return lambda: play.take_step(
            "T1", cast.d1, play.StepRequest("seat", f"s{seat}", version, move)
        )

    first, second = race(tablet(1), tablet(2))
    assert (type(first), type(second)) == (play.Taken, Conflict), "one step is taken"
    assert Step.objects.filter(kind="seat").count() == 1
    assert list(play.felt_of(Table.get("T1")).seats) == [1]


def two_approvals(race, cast):
    book(a_record())
    void = {"void": True}
    one = corrections.ask(uuid.uuid4(), "R1", cast.pit1, "A misdeal", void, 0)
    other = corrections.ask(uuid.uuid4(), "R1", cast.pit2, "A misdeal", void, 0)
    _, second = race(
        lambda: corrections.approve(one.id, cast.pit2),
        lambda: corrections.approve(other.id, cast.pit1),
    )
    assert Booking.objects.filter(event="reversal").count() == 1, "the round is reversed once"
    assert (Correction.objects.count(), type(second)) == (1, Conflict)


def a_day_closing_during_a_settle(race, cast):
    house = House.objects.create(pk=1, chip_counts=False)
    play.create_table("T1", catalog.game("standard"))
    today = days.today(house)
    on_the_day = Booking.objects.filter(day=today, event="settle").count

    def close():
        closing.close(today, "books")
        return on_the_day()

    result, at_the_close = race(lambda: live_round("T1", cast.d1), close)
    assert result["hands"][0]["outcome"] == "win"
    assert on_the_day() == at_the_close, "a closed day gains no round"


def two_jackpots(race, cast):
    for code in ("T1", "T2"):
        play.create_table(code, catalog.game("progressive"))
    side = {"side": {"progressive": "1"}}
    for _ in range(5):
        live_round("T1", cast.d1, **WINNER, **side)

    def jackpot(code, dealer):
        hand = SEVEN_CARD_STRAIGHT_FLUSH | side
        return lambda: live_round(code, dealer, cast.pit1, BANK_WITHOUT_HEARTS, **hand)

    results = race(jackpot("T1", cast.d1), jackpot("T2", cast.d2))
    # $10,000 and 20 cents of each $1 bet, less the winner's own $1; then the seed and one bet.
    prizes = [result["hands"][0]["side"]["progressive"] for result in results]
    assert prizes == ["10000.20", "9999.20"], "the meter is paid once"
    assert ledger.read_meter("progressive") == 10_000_00


RACES = {
    two_tablets: "one step is taken",
    two_approvals: "the round is reversed once",
    a_day_closing_during_a_settle: "a closed day gains no round",
    two_jackpots: "the meter is paid once",
}


@pytest.mark.parametrize("promise", RACES)
def test_the_locks_decide_each_race(promise, race, cast):
    promise(race, cast)
    assert verify([]).intact


@pytest.mark.parametrize("promise", RACES)
def test_without_the_locks_each_race_is_lost(promise, race, cast, monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("runs on PostgreSQL: SQLite's one writer is a lock that cannot be taken away")
    monkeypatch.setattr(locks, "take", lambda *locks: None)
    with pytest.raises(AssertionError, match=RACES[promise]):
        promise(race, cast)


def test_one_step_id_at_two_tables_at_once_is_a_conflict(race, cast):
    def tablet(code, dealer):
        play.create_table(code, catalog.game("standard"))
        command = play.StepRequest("seat", "same", None, moves.TakeSeat(seat=1))
        return lambda: play.take_step(code, dealer, command)

    answers = race(tablet("T1", cast.d1), tablet("T2", cast.d2))
    assert {type(answer) for answer in answers} == {play.Taken, Conflict}
    assert verify([]).intact
