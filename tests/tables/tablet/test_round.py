"""A house-banked round in a real browser."""

import pytest
from playwright.sync_api import expect

from paigow import catalog
from tables.live import play
from tables.models import Payment, Round, Table
from tables.rounds import records
from tests.support import PIN, step
from tests.tables.tablet.driver import BANK, OUTCOMES, SEATS, Tablet


@pytest.fixture
def six_seats(new_page, cast):
    """A table whose six players have already played a round, so the bank is on offer."""

    def set_up(depth, **size):
        play.create_table("T1", catalog.game("standard"), depth="bank")
        for seat, wager in enumerate((25, 50, 15, 100, 12.5, 500), 1):
            step(
                cast.d1,
                "seat",
                seat=seat,
                wager=wager,
                player=f"Card 41{seat}7" if seat % 2 else None,
            )
        step(cast.d1, "dice", dice=[9])
        step(cast.d1, "cards", cards=BANK)
        for seat in SEATS:
            step(cast.d1, "declare", seat=seat, outcome="push")
        step(cast.d1, "settle")
        step(cast.d1, "pay")
        play.change_table("T1", "admin", depth=depth)
        return Tablet(new_page(**size))

    return set_up


def nets(round_id):
    return [hand["net"] for hand in Round.objects.get(pk=round_id).result["hands"]]


DUE = ["23.75", "0.00", "-15.00", "95.00", "0.00", "-500.00"]


def test_six_seats_take_16_taps_at_bank_depth(six_seats):
    tablet = six_seats("bank")
    tablet.see("bets")
    tablet.dice(9)
    tablet.see("bank-cards")
    tablet.cards(BANK)
    for seat, outcome in OUTCOMES.items():
        tablet.call(seat, outcome)
        if seat == 4:
            tablet.see("calls")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$23.75")
    tablet.see("pay-declared")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0003")
    assert tablet.taps <= 16
    assert nets("T1-0002") == DUE
    assert {hand["basis"] for hand in Round.objects.get(pk="T1-0002").result["hands"]} == {
        "declared"
    }


@pytest.mark.parametrize("size", [{"width": 1024, "height": 768}, {"width": 1280, "height": 800}])
def test_six_seats_take_55_taps_at_full_depth(six_seats, size):
    tablet = six_seats("full", **size)
    for face in (3, 4, 2):
        tablet.tap(f"Die {face}")
    expect(tablet.page.locator(".callout")).to_contain_text(
        "First pile to seat 6, then counterclockwise"
    )
    for key in tablet.page.locator("[data-card]").all():
        assert min(key.bounding_box()["width"], key.bounding_box()["height"]) >= 56
    tablet.cards(BANK)
    for seat in (6, 1, 2, 3, 4):
        tablet.cards(SEATS[seat])
    tablet.cards(SEATS[5][:11])
    tablet.see("seat-cards")
    expect(tablet.page.locator("[data-card]:disabled")).to_have_count(46)
    tablet.cards(SEATS[5][11:])
    tablet.see("ready")
    tablet.tap("Settle")
    expect(tablet.stop(6)).to_have_text("Take$500")
    tablet.see("pay")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0003")
    assert tablet.taps <= 55
    assert nets("T1-0002") == DUE


def test_a_browser_s_own_bars_hide_no_seat(six_seats):
    tablet = six_seats("bank", width=1024, height=690)
    seat, keys = tablet.seat(1).bounding_box(), tablet.page.locator(".strip:visible").bounding_box()
    assert seat["y"] + seat["height"] < keys["y"]


def test_sampled_depth_asks_for_one_drawn_seat(six_seats):
    tablet = six_seats("sampled")
    tablet.dice(9)
    tablet.cards(BANK)
    for seat, outcome in OUTCOMES.items():
        tablet.call(seat, outcome)
    tablet.in_mode("pad")
    drawn = play.felt_of(Table.objects.get()).evidence.drawn
    expect(tablet.page.locator("#entry-label")).to_have_text(f"Seat {drawn}")
    expect(tablet.page.locator("#surrender")).to_be_hidden()
    tablet.cards(SEATS[drawn])
    tablet.tap("Settle")
    tablet.in_mode("pay")
    hands = Round.objects.get(pk="T1-0002").result["hands"]
    assert [hand["seat"] for hand in hands if hand["basis"] == "computed"] == [drawn]


@pytest.fixture
def tablet(new_page, cast, table):
    tablet = Tablet(new_page())
    tablet.see("empty-table")
    tablet.wager(1, 13)
    return tablet


def test_a_mis_set_reaches_the_pit_and_its_commission_reaches_accounting(tablet, new_page, cast):
    tablet.dice(9)
    tablet.cards("9c 7h As Kd 5s 3d 2c")
    expect(tablet.page.locator("#pile-0")).to_contain_text("Reset the hand as shown. No pair")
    tablet.see("mis-set")
    tablet.cards(SEATS[1])
    tablet.tap("Settle")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0002")

    pit = new_page(cast.pit1, 1280, 800)
    pit.get_by_role("link", name="Audit").first.click()
    expect(pit.locator("main")).to_contain_text("the house way is K♦\ufe0e9♣\ufe0e")
    pit.get_by_role("link", name="T1-0001").first.click()
    expect(pit.locator("main")).to_contain_text("second and third highest")

    books = new_page(cast.books, 1280, 800)
    books.get_by_role("link", name="Figures").first.click()
    expect(books.locator("main")).to_contain_text("$0.65")


def test_chips_stack_into_a_wager(tablet):
    tablet.open(tablet.seat(1))
    for chip in ("$25", "$5", "$5", "50¢"):
        tablet.tap(chip)
    tablet.look("seat-dialog")
    tablet.tap("Done")
    tablet.settled_down()
    assert play.felt_of(Table.objects.get()).seats[1].wager_cents == 35_50


def test_typed_cards_work_and_a_bad_one_loses_nothing(tablet):
    tablet.dice(9)
    tablet.settled_down()
    tablet.page.keyboard.type("KD 9c 1x ")
    expect(tablet.page.locator("#toast")).to_contain_text("“1x” is not a card")
    tablet.page.keyboard.type("KD ")
    expect(tablet.page.locator("#toast")).to_have_text("Kd is already on the table.")
    tablet.page.keyboard.type("JK,10H 5s3d2c\n")
    tablet.settled_down()
    assert play.felt_of(Table.objects.get()).bank.to_json() == {
        "low": "Kd 9c",
        "high": "Jk Th 5s 3d 2c",
    }


def test_undo_takes_back_one_card_even_the_last_of_a_hand(tablet):
    tablet.wager(2, 20)
    tablet.dice(2 + 7)
    tablet.cards(BANK + " Ah Qs 8s 8h 8c 4d 3c")
    tablet.settled_down()
    tablet.tap("↶ Undo")
    tablet.settled_down()
    tablet.cards("2d")
    tablet.tap("Surrender")
    tablet.tap("Settle")
    expect(tablet.stop(2)).to_have_text("Take$20")
    assert Round.objects.get().record["hands"][0]["high"] == "8s 8h 8c 4d 2d"


def test_the_bank_s_hand_can_be_replaced_without_losing_the_seats(tablet):
    tablet.dice(9)
    tablet.cards(f"Kd 9c As 7h 5s 3d 3c {SEATS[1]}")
    tablet.settled_down()
    tablet.tap(tablet.page.locator("#pile-0"))
    tablet.cards(BANK)
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$12.35")
    assert Round.objects.get().record["bank"]["high"] == "As 7h 5s 3d 2c"


def test_a_double_tap_on_settle_or_paid_does_one_thing(tablet):
    tablet.dice(9)
    tablet.cards(f"{BANK} {SEATS[1]}")
    tablet.settled_down()
    tablet.double_tap("Settle")
    tablet.double_tap("Paid as shown", between=lambda: tablet.at_round("T1-0002"))
    tablet.settled_down()
    tablet.in_mode("bets")
    expect(tablet.page.locator("#toast")).to_be_hidden()
    assert (Round.objects.count(), Payment.objects.count()) == (1, 1)


def test_a_reload_a_second_tablet_and_a_relief_dealer_find_the_round_where_it_stood(
    tablet, new_page
):
    tablet.dice(9)
    tablet.cards(f"{BANK} Ah Qs 8s")
    tablet.settled_down()
    tablet.page.reload()
    expect(tablet.page.locator("#entry-slots .card")).to_have_count(3)
    expect(Tablet(new_page()).page.locator("#pile-0 .card")).to_have_count(7)

    tablet.tap("☰ d1")
    tablet.look("menu")
    tablet.page.get_by_role("link", name="Hand over").click()
    tablet.sign_in("d2")
    tablet.cards("8h 8c 4d 2d")
    tablet.tap("Settle")
    tablet.in_mode("pay")
    round = Round.objects.get()
    assert round.dealer_id == "d2"
    assert [s["by"] for s in round.record["steps"] if s["kind"] == "cards"] == ["d1", "d2"]


def test_a_stale_screen_is_refused_and_catches_up(new_page, cast, table):
    page = new_page()
    page.route("**/poll/*", lambda route: route.fulfill(status=204))
    tablet = Tablet(page)
    step(cast.d1, "wager", seat=1, wager=75)
    tablet.dice(9)
    expect(tablet.page.locator("#toast")).to_contain_text("behind the table")
    expect(tablet.seat(1)).to_contain_text("$75")
    tablet.in_mode("bets")
    assert play.felt_of(Table.objects.get()).stage == "bets"


def test_paying_something_else_is_booked_as_a_difference(tablet):
    tablet.dice(9)
    tablet.cards(f"{BANK} {SEATS[1]}")
    tablet.tap("Settle")
    tablet.tap("Paid something else")
    tablet.tap(tablet.dialog.get_by_label("Commission", exact=True))
    tablet.tap("0")
    expect(tablet.dialog.get_by_label("After commission")).to_have_value("13.00")
    tablet.look("paid-otherwise")
    tablet.tap("Paid this way")
    tablet.at_round("T1-0002")
    round = Round.objects.get()
    assert list(round.findings.values_list("kind", "cost_cents")) == [("commission", 65)]
    assert records.full_json(round)["hands"][0]["paid"] == "13.00"


def test_a_loss_taken_short_is_keyed_in_with_its_minus(tablet):
    tablet.dice(9)
    tablet.cards(f"{BANK} {SEATS[3]}")
    tablet.tap("Settle")
    expect(tablet.seat(1)).to_contain_text("Take $13")
    tablet.open("Paid something else")
    for key in ("Minus", "1", "2", ".", "7", "Delete", "5"):
        tablet.tap(key)
    expect(tablet.dialog.locator("output.keyed")).to_have_text("Seat 1: $12.50 was taken")
    tablet.tap("Paid this way")
    tablet.at_round("T1-0002")
    assert records.full_json(Round.objects.get())["hands"][0]["paid"] == "-12.50"


def test_a_void_after_cards_were_seen_takes_a_pit_boss_s_pin(tablet):
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.settled_down()
    tablet.tap("Irregularity")
    tablet.dialog.get_by_label("Bad stub").check()
    tablet.tap("Record it")
    expect(tablet.dialog).to_contain_text("needs a pit boss's PIN")
    tablet.approve("Record it")
    expect(tablet.page.locator(".callout")).to_contain_text("T1-0001 is void (bad stub)")
    tablet.see("after-void")
    round = Round.objects.get()
    assert (round.void, round.house_cents, round.record["approvals"][0]["by"]) == (True, 0, "pit1")
    assert PIN not in tablet.page.evaluate("JSON.stringify(localStorage)")


def test_calling_the_floor_reaches_the_table_s_row(tablet):
    tablet.settled_down()
    tablet.tap("Call floor")
    expect(tablet.page.get_by_role("button", name="Floor called")).to_be_visible()
    assert Table.objects.get().called_at
