"""Outages that end on paper, a failing server, a relief and an upgrade, in a real browser."""

import json
import re
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from tables.models import Payment, RefusedStep, Round, Step, Table
from tests.support import BANK as BANK_SETTING
from tests.support import WINNER, step
from tests.tables.tablet.driver import BANK, SEATS, Tablet

PAGE = "/tablet/tables/T1/"
# Notes every order to pay that is ever on view.
WATCH_FOR_PAY = """() => new MutationObserver(() => {
    if (document.body.dataset.mode === "pay") window.orderedToPay = true;
}).observe(document.body, { attributes: true })"""


@pytest.fixture
def seated(cast, table):
    step(cast.d1, "seat", seat=1, wager=200)


@pytest.fixture
def tablet(new_page, seated):
    return Tablet(new_page())


def finish_on_paper(tablet):
    tablet.tap("Finished on paper")
    tablet.tap("It is on paper")


def kinds():
    return list(Step.objects.exclude(kind="open").order_by("number").values_list("kind", "by"))[1:]


@pytest.mark.parametrize("back_first", [False, True], ids=["still-down", "back-first"])
def test_a_round_paid_from_its_slip_is_never_ordered_paid_again(new_page, seated, cast, back_first):
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK_SETTING)
    step(cast.d1, "cards", seat=1, **WINNER)
    tablet = Tablet(new_page())
    page = tablet.page
    page.evaluate(WATCH_FOR_PAY)
    page.context.set_offline(True)
    tablet.tap("Settle")
    tablet.in_mode("paper")
    if back_first:
        page.context.set_offline(False)
        expect(page.get_by_text("been paid already?")).to_be_visible()
        expect(tablet.seat(1).get_by_text("Pay $190")).to_be_hidden()
        tablet.see("paid-from-slip")
    finish_on_paper(tablet)
    page.context.set_offline(False)
    tablet.at_round("T1-0002")
    assert not page.evaluate("window.orderedToPay")
    assert (Round.objects.count(), Payment.objects.count()) == (1, 0)


def test_after_a_long_spell_on_paper_the_tablet_asks_before_it_orders_payment(tablet):
    page = tablet.page
    page.context.set_offline(True)
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.in_mode("paper")
    page.clock.set_fixed_time(timezone.now() + timedelta(minutes=2))
    page.context.set_offline(False)
    tablet.in_mode("pad")
    tablet.cards(SEATS[1])
    tablet.tap("Settle")
    tablet.tap("Not paid yet: show the amounts")
    expect(tablet.stop(1)).to_be_visible()


def test_a_refused_step_does_not_cost_the_number_given_to_paper(tablet):
    page = tablet.page
    page.context.set_offline(True)
    tablet.wager(1, 0)
    tablet.dice(9)  # with no wager on the table
    tablet.cards(BANK)
    finish_on_paper(tablet)
    numbers = set()
    for _ in range(2):
        tablet.tap("Give me a number for a slip that has none")
        expect(page.locator("#slip-number")).to_have_text(re.compile(r"^T1-P[2-9A-Z]{8}$"))
        numbers.add(page.locator("#slip-number").inner_text())
    assert len(numbers) == 2
    tablet.look("later-slips")
    page.context.set_offline(False)
    tablet.at_round("T1-0002")
    tablet.settled_down()
    assert Step.objects.get(kind="slip").round_id == "T1-0001"
    assert sorted(RefusedStep.objects.values_list("kind", flat=True)) == ["cards", "dice"]


def test_steps_left_on_a_tablet_are_not_put_down_to_the_relief(tablet):
    tablet.page.context.set_offline(True)
    tablet.dice(9)
    tablet.cards(BANK)
    Session.objects.all().delete()
    tablet.page.context.set_offline(False)
    tablet.page.wait_for_url("**/sign-in/")
    tablet.sign_in("d2")
    expect(tablet.page.locator(".way")).to_contain_text("House way")
    assert kinds() == [("handover", "d2"), ("dice", "d1"), ("cards", "d1")]


def test_a_relieved_tablet_is_told_even_behind_a_dialog(tablet, cast):
    tablet.dice(9)
    tablet.open("Irregularity")
    step(cast.d2, "handover")
    expect(tablet.page.get_by_text("d2 has this table now")).to_be_visible()
    expect(tablet.dialog).to_have_count(0)
    tablet.see("relieved")


def test_unsent_steps_do_not_depend_on_local_storage(tablet):
    page = tablet.page
    page.route("**/steps/**", lambda route: route.abort())
    tablet.dice(9)
    expect(page.locator("#unsent")).to_contain_text("1 step unsent")
    page.evaluate("localStorage.clear()")  # as a dead battery leaves it
    page.reload()
    expect(page.locator("#unsent")).to_contain_text("1 step unsent")
    page.unroute("**/steps/**")
    tablet.settled_down()
    assert kinds() == [("dice", "d1")]


def test_steps_left_by_the_first_release_are_sent(tablet):
    steps = [{"id": "old1", "kind": "dice", "data": {"dice": [9]}, "round": "T1-0001"}]
    left = json.dumps({"steps": steps, "refusals": [], "version": Table.objects.get().version})
    tablet.page.evaluate(f"left => localStorage.setItem('queue:{PAGE}', left)", left)
    tablet.page.reload()
    expect(tablet.page.locator(".callout")).to_contain_text("First pile")
    assert Step.objects.get(kind="dice").id == "old1"
    assert tablet.page.evaluate(f"localStorage.getItem('queue:{PAGE}')") is None


@pytest.mark.parametrize("on_paper", [True, False])
def test_a_step_that_the_server_always_fails_on_has_a_cause_and_a_way_on(
    browser, live_server, transactional_db, seated, on_paper
):
    # `new_page` would take the 500 for a fault.
    size = {"width": 1024, "height": 768}
    with browser.new_context(base_url=live_server.url, viewport=size) as context:
        tablet = Tablet(page := context.new_page())
        failure = {"status": 500, "json": {"error": "Something went wrong."}}
        page.route("**/steps/dice/", lambda route: route.fulfill(**failure))
        tablet.dice(9)
        expect(page.get_by_text("The server keeps failing on a step")).to_be_visible()
        expect(page.locator("#unsent")).to_have_text("Something went wrong · 1 step unsent")
        tablet.look("stuck")
        finish_on_paper(tablet) if on_paper else tablet.tap("Give them to the pit")
        tablet.settled_down()
        tablet.in_mode("bets")
        tablet.at_round("T1-0002" if on_paper else "T1-0001")
    assert RefusedStep.objects.get().reason == "The server failed on this: Something went wrong."


def test_a_browser_that_lacks_a_feature_is_told_which_will_do(tablet):
    page = tablet.page
    page.add_init_script("delete AbortSignal.timeout")
    for path in (PAGE, f"{PAGE}sign-in/"):
        page.goto(path)
        expect(page.get_by_role("alert")).to_contain_text("Chrome or Edge 108, Safari 16.4")
        expect(page.locator("#lacking")).to_have_text("AbortSignal.timeout")
        expect(page.get_by_role("button")).to_have_count(0)
    tablet.look("unsupported")
