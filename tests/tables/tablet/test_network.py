"""The network goes down at each step of a round, in a real browser."""

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from tables.live import play
from tables.models import Payment, RefusedStep, Round, Step, Table
from tests.support import BANK as BANK_SETTING
from tests.support import WINNER, a_record, book, step
from tests.tables.tablet.driver import BANK, SEATS, Tablet

ROUND = {
    "seat": lambda tablet: tablet.wager(1, 13),
    "dice": lambda tablet: tablet.dice(9),
    "bank": lambda tablet: tablet.cards(BANK),
    "hand": lambda tablet: tablet.cards(SEATS[1]),
    "settle": lambda tablet: tablet.tap("Settle"),
    "pay": lambda tablet: tablet.tap("Paid as shown"),
}
KINDS = ["handover", "seat", "dice", "cards", "cards", "settle", "pay"]


@pytest.fixture
def tablet(new_page, cast, table):
    return Tablet(new_page())


class Wire:
    """While cut, it drops steps; or lets them reach the server, and drops the answers."""

    def __init__(self, page, answers_only):
        self.cut, self.answers_only = False, answers_only
        page.route("**/steps/**", self.carry)

    def carry(self, route):
        if not self.cut:
            route.continue_()
            return
        if self.answers_only:
            route.fetch()
        route.abort()


def kinds():
    return list(Step.objects.exclude(kind="open").order_by("number").values_list("kind", flat=True))


@pytest.mark.parametrize("answers_only", [False, True], ids=["step-lost", "answer-lost"])
def test_each_step_is_sent_once_and_in_order_when_the_network_returns(tablet, answers_only):
    wire = Wire(tablet.page, answers_only)
    for name, take in ROUND.items():
        wire.cut = True
        take(tablet)
        expect(tablet.page.locator("#unsent")).to_contain_text("1 step unsent")
        if name == "settle":
            expect(tablet.page.locator(".stop")).to_have_count(0)
        if not answers_only:
            tablet.page.reload()
            expect(tablet.page.locator("#unsent")).to_contain_text("1 step unsent")
        wire.cut = False
        tablet.settled_down()
        expect(tablet.page.locator("#unsent")).to_be_hidden()
        if tablet.page.locator("#not-paid").is_visible():  # Settle waited long enough for paper
            tablet.tap("Not paid yet: show the amounts")
    tablet.at_round("T1-0002")
    assert kinds() == KINDS
    assert (Round.objects.count(), Payment.objects.count()) == (1, 1)


def enter_offline(tablet):
    tablet.page.context.set_offline(True)
    for name in ("seat", "dice", "bank"):
        ROUND[name](tablet)
        if name == "seat":
            expect(tablet.seat(1)).to_contain_text("$13")
    tablet.in_mode("paper")
    expect(tablet.page.locator("#unsent")).to_contain_text("3 steps unsent")
    expect(tablet.page.locator(".paper strong[data-round]")).to_have_text("T1-0001")


def slip():
    hands = [{"seat": 1, "wager": "13.00", **WINNER}]
    return a_record(
        id="T1-0001", at=timezone.now().isoformat(), dice=[9], bank=BANK_SETTING, hands=hands
    )


def test_entry_goes_on_offline_up_to_the_house_way_check(tablet):
    enter_offline(tablet)
    tablet.look("offline")
    expect(tablet.page.locator(".way")).to_have_count(0)
    tablet.page.context.set_offline(False)
    expect(tablet.page.locator(".way")).to_contain_text("House way")
    for name in ("hand", "settle", "pay"):
        ROUND[name](tablet)
    tablet.at_round("T1-0002")
    assert kinds() == KINDS

    book(slip())
    assert Round.objects.get().source == "tablet"


def test_a_round_imported_from_its_slip_meanwhile_is_not_booked_twice(tablet):
    enter_offline(tablet)
    book(slip())
    tablet.page.context.set_offline(False)
    expect(tablet.page.locator("#toast")).to_contain_text("kept for the pit")
    tablet.at_round("T1-0002")
    tablet.settled_down()
    assert Round.objects.get().source == "import"
    assert sorted(RefusedStep.objects.values_list("kind", "round_id")) == [
        ("cards", "T1-0001"),
        ("dice", "T1-0001"),
        ("seat", "T1-0001"),
    ]


def test_a_round_finished_on_paper_waits_for_its_import(tablet):
    enter_offline(tablet)
    tablet.tap("Finished on paper")
    tablet.tap("It is on paper")
    tablet.page.context.set_offline(False)
    tablet.at_round("T1-0002")
    assert not Round.objects.exists()
    assert book(slip()).result["hands"][0]["net"] == "12.35"
    assert Table.objects.get().round_id == "T1-0002"


def test_a_queue_is_never_laid_over_another_tablet_s_step(tablet, cast):
    enter_offline(tablet)
    step(cast.d1, "wager", seat=1, wager=500)
    tablet.page.context.set_offline(False)
    expect(tablet.seat(1)).to_contain_text("$500")
    tablet.settled_down()
    assert play.felt_of(Table.objects.get()).stage == "bets"
    assert RefusedStep.objects.count() == 3


def test_a_queue_outlives_the_dealer_s_session(tablet):
    enter_offline(tablet)
    Session.objects.all().delete()
    tablet.page.context.set_offline(False)
    tablet.page.wait_for_url("**/sign-in/")
    tablet.sign_in("d1")
    expect(tablet.page.locator(".way")).to_contain_text("House way")
    assert kinds() == KINDS[:4]


def test_what_needs_the_server_says_so_at_once(tablet):
    tablet.page.context.set_offline(True)
    tablet.tap("Irregularity")
    expect(tablet.page.locator("#toast")).to_have_text("This needs the network, which is down.")
    tablet.tap("Call floor")
    expect(tablet.page.locator("#toast")).to_contain_text("The floor was not called")


def test_a_void_whose_answer_is_lost_voids_one_round(tablet):
    wire = Wire(tablet.page, answers_only=True)
    for name in ("seat", "dice"):
        ROUND[name](tablet)
    tablet.settled_down()
    tablet.tap("Irregularity")
    tablet.dialog.get_by_label("Shuffler jam").check()
    wire.cut = True
    tablet.tap("Record it")
    expect(tablet.dialog).to_contain_text("needs the network")
    wire.cut = False
    tablet.tap("Record it")
    tablet.at_round("T1-0002")
    assert Round.objects.get().void
