"""A dealer who is quicker than the network, and whose finger sometimes bounces."""

import pytest
from playwright.sync_api import expect

from paigow import catalog
from tables.live import play
from tables.models import Table
from tests.support import BANK as BANK_SETTING
from tests.support import step
from tests.tables.tablet.driver import BANK, SEATS, Tablet


@pytest.fixture
def seated(cast):
    play.create_table("T1", catalog.game("standard"), depth="full")
    for seat in (1, 2, 3):
        step(cast.d1, "seat", seat=seat, wager=25)


@pytest.fixture
def dealt(seated, cast):
    step(cast.d1, "dice", dice=[9])


class Slow:
    """Holds every step on its way to the server, until told to let go."""

    def __init__(self, tablet):
        self.tablet, self.held, self.holding = tablet, [], True
        tablet.page.route("**/steps/**", self.carry)

    def carry(self, route):
        if self.holding:
            self.held.append(route)
        else:
            route.continue_()

    def let_go(self):
        self.holding = False
        for route in self.held:
            route.continue_()
        self.tablet.settled_down()


def felt():
    return play.felt_of(Table.objects.get())


def test_a_seat_picked_and_a_card_undone_ahead_of_the_server(new_page, dealt):
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.cards(BANK)
    tablet.tap(tablet.seat(3))
    tablet.cards(SEATS[3].replace("2s", "2h"))
    tablet.tap("↶ Undo")
    expect(tablet.page.locator("#entry-slots .card")).to_have_count(6)
    tablet.cards("2s")
    slow.let_go()
    shown = {seat: hand.to_json() for seat, hand in felt().hands.items() if hand.held}
    assert {seat: f"{hand['low']} {hand['high']}" for seat, hand in shown.items()} == {3: SEATS[3]}


def test_undoing_a_card_keeps_the_player_s_request_for_the_house_way(new_page, dealt, cast):
    step(cast.d1, "cards", **BANK_SETTING)
    step(cast.d1, "cards", seat=1, low="8s 8h", high="Ah Qs 8c 4d 2h", house_way=True)
    tablet = Tablet(new_page())
    tablet.tap("↶ Undo")
    tablet.cards("2d")
    tablet.settled_down()
    assert felt().hands[1].house_way


def test_a_double_tap_surrenders_one_seat(new_page, dealt, cast):
    step(cast.d1, "cards", **BANK_SETTING)
    tablet = Tablet(new_page())
    tablet.double_tap("Surrender", between=tablet.settled_down)
    tablet.settled_down()
    assert [hand.declared for hand in felt().live] == ["surrender", None, None]
    expect(tablet.page.locator(".settle")).to_be_disabled()


def test_the_dice_take_only_the_taps_meant_for_them(new_page, seated):
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.tap(tablet.seat(1))
    tablet.tap("$100")
    tablet.double_tap("Done")
    tablet.in_mode("bets")
    tablet.tap("Die 2")
    slow.let_go()
    for key in ("Die 6", "↶ Undo", "Die 3", "Die 4"):
        tablet.tap(key)
    tablet.settled_down()
    assert (felt().dice, felt().hands[1].wager_cents) == ((2, 3, 4), 10_000)


def test_the_pad_asks_for_the_banker_s_cards_ahead_of_the_server(new_page, dealt, cast):
    step(cast.d1, "cards", **BANK_SETTING)
    for seat in (1, 2, 3):
        step(cast.d1, "declare", seat=seat, outcome="surrender")
    step(cast.d1, "settle")
    step(cast.d1, "pay")
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.tap("Takes it")
    expect(tablet.page.get_by_role("button", name="Passes")).to_be_disabled()
    tablet.dice(9)
    expect(tablet.page.locator("#entry-label")).to_have_text("Seat 3's bank")
    tablet.cards(BANK)
    slow.let_go()
    assert (felt().bank.seat, len(felt().bank.held)) == (3, 7)


def test_a_step_entered_behind_a_dialog_s_step_is_sent(new_page, seated):
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.tap("Irregularity")
    tablet.dialog.get_by_label("Cocked dice").check()
    tablet.tap("Record it")
    tablet.tap("Cancel")
    tablet.dice(9)
    slow.let_go()
    assert felt().dice == (9,)


def test_a_call_undone_ahead_of_the_server_goes_dark_at_once(new_page, seated, cast):
    play.change_table("T1", "admin", depth="bank")
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK_SETTING)
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.call(1, "Win")
    tablet.call(2, "Lose")
    tablet.tap("↶ Undo")
    expect(tablet.page.locator(".outcomes [aria-pressed=true]")).to_have_text(["1Win"])
    slow.let_go()
    expect(tablet.page.locator(".seat.next")).to_have_attribute("data-seat", "2")


def test_a_seat_left_ahead_of_the_server_can_be_moved_to(new_page, seated):
    tablet = Tablet(new_page())
    slow = Slow(tablet)
    tablet.tap(tablet.seat(2))
    tablet.tap("Leaves the table")
    tablet.tap(tablet.seat(1))
    expect(tablet.dialog.locator("[data-to]:visible")).to_have_text(["2", "4", "5", "6"])
    tablet.tap("Moves to seat 2")
    slow.let_go()
    assert sorted(felt().seats) == [2, 3]


def test_the_menu_leads_to_blank_slips_and_a_change_of_pin(new_page, seated):
    tablet = Tablet(new_page())
    for link, says in (("Print blank slips", "T1"), ("Change my PIN", "New PIN")):
        tablet.tap("☰ d1")
        tablet.look("menu")
        with tablet.page.expect_navigation():
            tablet.page.get_by_role("link", name=link).click()
        expect(tablet.page.locator("body")).to_contain_text(says)
        tablet = Tablet(tablet.page)


def test_a_tap_as_soon_as_the_page_shows_is_not_lost(new_page, seated, slow_scripts):
    tablet = Tablet(new_page())
    tablet.page.reload(wait_until="commit")
    tablet.dice(9)
    tablet.settled_down()
    assert felt().dice == (9,)


def test_a_double_tap_on_passes_answers_for_one_seat(new_page, seated, cast):
    step(cast.d1, "slip")
    tablet = Tablet(new_page())
    tablet.double_tap("Passes", between=tablet.settled_down)
    tablet.settled_down()
    assert [offer.seat for offer in felt().offers] == [3]
    tablet.dice(9)
    tablet.double_tap("Passes", between=tablet.settled_down)
    tablet.settled_down()
    assert len([offer for offer in felt().offers if offer.of == "dragon"]) == 1


def test_a_double_tap_undoes_one_step_and_stacks_two_chips(new_page, dealt):
    tablet = Tablet(new_page())
    tablet.double_tap("↶ Undo", between=tablet.settled_down)
    tablet.settled_down()
    assert (felt().stage, len(felt().seats)) == ("bets", 3)
    tablet.tap(tablet.seat(1))
    tablet.double_tap("$100")
    expect(tablet.dialog.locator("[name=wager]")).to_have_value("200")
