"""What the dealer does with a reading, and without one. Each test says what the reader sees."""

import pytest
from PIL import Image
from playwright.sync_api import expect

from paigow import catalog
from tables.cameras import frames, setup
from tables.live import play
from tables.models import Step, Table
from tests.camera import BOXES, SIZE, seeing
from tests.support import step
from tests.tables.tablet.driver import BANK, SEATS, Tablet

DEALT = {0: BANK, 1: SEATS[1], 2: SEATS[2]}
READ = "**/camera/read/"


@pytest.fixture
def dealt(cast, table):
    setup.choose("T1", "mounted", "pit1")
    setup.mark_boxes("T1", BOXES, SIZE, "pit1")
    for seat in (1, 2):
        step(cast.d1, "seat", seat=seat, wager=25)
    step(cast.d1, "dice", dice=[8])


@pytest.fixture
def tablet(dealt, tablet_seeing):
    return tablet_seeing(Image.new("RGB", SIZE, "green"))


def sees(hands=DEALT):
    """A dash stands for a card that is not found."""

    def found(cards):
        return " ".join(card for card in cards if card != "-")

    piles = {seat: cards.split() for seat, cards in hands.items()}
    return seeing({s: {"low": found(p[:2]), "high": found(p[2:])} for s, p in piles.items()})


def read(tablet, hands=DEALT):
    with sees(hands), tablet.page.expect_response(READ):
        tablet.tap("Read")
    expect(tablet.page.locator("body.reading")).to_have_count(0)
    tablet.in_mode("proposal")


def entered(tablet):
    tablet.settled_down()
    felt = play.felt_of(Table.get("T1"))
    piles = {pile.seat: pile.to_json() for pile in (felt.bank, *felt.live) if pile.held}
    return {seat: rows(f"{pile['low']} {pile['high']}") for seat, pile in piles.items()}


def rows(cards):
    return set(cards.split()[:2]), set(cards.split()[2:])


def as_entered(hands=DEALT):
    return {seat: rows(cards) for seat, cards in hands.items()}


def slot(tablet, card):
    return tablet.page.locator(f"#proposed [aria-label$=': {card}']")


def asks(tablet, where, why):
    expect(tablet.page.locator("#proposal-title")).to_have_text(where)
    expect(tablet.page.locator("#proposal-hint")).to_contain_text(why)
    expect(tablet.page.locator("#accept")).to_be_disabled()


def test_each_doubt_is_asked_in_turn_and_the_answers_outlive_a_reload(tablet):
    read(tablet, {0: "Kd 9c? As 7h 5s 3d 2c", 1: "Ah Qs 8s 8h - 4d 2d", 2: "Jh Ts 6s 6h 9d 4d 3s"})
    asks(tablet, "Dealer's hand, low hand", "not sure")
    tablet.look("camera-asks")
    tablet.cards("9c")
    asks(tablet, "Seat 1, high hand", "two places")
    tablet.cards("4d")
    tablet.page.reload()
    asks(tablet, "Seat 1, high hand", "did not find")
    tablet.cards("7c")
    tablet.tap("↶ Undo")
    tablet.page.keyboard.type("8c")
    asks(tablet, "Seat 2, high hand", "two places")
    assert entered(tablet) == {}
    tablet.cards("4c")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()


def test_a_read_card_is_changed_before_accepting_after_it_and_after_undo(tablet):
    read(tablet, {0: BANK, 1: "Ah Qs 8s 8h 8c 4c 2d", 2: "Jh Ts 6s 6h 9d 4d 3s"})
    tablet.cards("7c")
    expect(tablet.page.locator("#toast")).to_contain_text("First tap the card")
    tablet.tap(slot(tablet, "4c"))
    tablet.cards("4d")
    asks(tablet, "Seat 2, high hand", "two places")
    tablet.cards("4h")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered(DEALT | {2: "Jh Ts 6s 6h 9d 4h 3s"})

    tablet.tap("↶ Undo")
    assert entered(tablet) == {}
    tablet.tap(slot(tablet, "4h"))
    tablet.cards("4s")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered(DEALT | {2: "Jh Ts 6s 6h 9d 4s 3s"})

    tablet.tap(tablet.seat(2))
    tablet.tap(slot(tablet, "4s"))
    expect(tablet.page.locator("[data-card='4d']")).to_be_disabled()
    tablet.look("camera-amend")
    tablet.cards("4c")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()


def test_the_dealer_s_own_cards_stand_through_a_read_and_another(tablet):
    tablet.cards("Kd 9c As")
    read(tablet, DEALT | {0: "Kh 9c As 7h 5s 3d 2c?"})
    asks(tablet, "Dealer's hand, high hand", "not sure")
    tablet.tap("Discard")
    expect(tablet.page.locator("#entry-slots .card")).to_have_count(3)
    read(tablet, DEALT | {0: "Kh 9c As 7h 5s 3d 2c?"})
    tablet.cards("2c")
    read(tablet, DEALT | {0: "Kh 9c As 7h 5s 3d -"})
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()


def test_hands_are_left_out_read_later_and_marked_as_set_by_house_way(tablet):
    read(tablet, {0: "9c 7h As Kd 5s 3d 2c", 1: "Ah - - - - - -"})
    tablet.tap("Leave this hand out")
    tablet.tap("Accept")
    expect(tablet.page.locator("#pile-0")).to_contain_text("Reset the hand as shown")
    read(tablet)
    tablet.tap(tablet.page.locator("[data-proposed='2'] .title"))
    tablet.tap("Set by house way")
    tablet.look("camera-house-way")
    tablet.tap("Accept")
    assert entered(tablet).keys() == {0, 1, 2}
    hands = play.felt_of(Table.get("T1")).hands
    assert (hands[1].house_way, hands[2].house_way) == (False, True)


def test_at_bank_depth_read_is_beside_the_calls(tablet):
    tablet.tap("↶ Undo")
    tablet.settled_down()
    play.change_table("T1", "admin", depth="bank")
    tablet.page.reload()
    tablet.has_picture()
    tablet.dice(8)
    tablet.cards(BANK)
    tablet.see("camera-calls")
    tablet.in_mode("outcomes")
    read(tablet)
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()
    expect(tablet.page.get_by_role("button", name="Read")).to_have_count(0)


def test_a_player_s_bank_is_read_with_the_house_s_hand(tablet_seeing, cast, table):
    setup.choose("T1", "mounted", "pit1")
    setup.mark_boxes("T1", BOXES, SIZE, "pit1")
    for seat in (1, 2):
        step(cast.d1, "seat", seat=seat, wager=25)
    step(cast.d1, "dice", dice=[8])
    step(cast.d1, "cards", cards=BANK)
    for seat in (1, 2):
        step(cast.d1, "cards", seat=seat, cards=SEATS[seat])
    step(cast.d1, "settle")
    step(cast.d1, "pay")
    tablet = tablet_seeing(Image.new("RGB", SIZE, "green"))
    tablet.tap("Takes it")
    tablet.dice(8)
    read(tablet)
    expect(tablet.page.locator("#proposed .title").first).to_contain_text("'s bank")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()


def test_a_shoe_of_six_decks_may_give_a_card_twice(tablet_seeing, cast):
    play.create_table("T1", catalog.game("three-card"))
    setup.choose("T1", "mounted", "pit1")
    setup.mark_boxes("T1", BOXES, SIZE, "pit1")
    step(cast.d1, "seat", seat=1, wager=25)
    step(cast.d1, "dice")
    tablet = tablet_seeing(Image.new("RGB", SIZE, "green"))
    with seeing({0: {"low": "9c", "high": "Kd 2s"}, 1: {"low": "Qh", "high": "As"}}):
        tablet.tap("Read")
        asks(tablet, "Seat 1, high hand", "did not find")
    tablet.cards("Kd")
    tablet.tap("Accept")
    tablet.settled_down()
    hand = play.felt_of(Table.get("T1")).hands[1].to_json()
    assert (hand["low"], hand["high"]) == ("Qh", "As Kd")


def test_a_reading_that_comes_after_the_dealer_has_gone_on_is_dropped(tablet):
    page, held = tablet.page, []
    page.route(READ, lambda route: held.append(route))
    with page.expect_request(READ):
        tablet.tap("Read")
    tablet.cards("Kd 9c")
    with sees(), page.expect_response(READ) as late:
        held[0].continue_()
    assert late.value.json()["hands"]
    tablet.cards(BANK[6:])
    assert entered(tablet) == as_entered({0: BANK})
    tablet.in_mode("pad")


def test_a_hand_that_another_tablet_enters_leaves_the_proposal(tablet, cast):
    read(tablet)
    step(cast.d1, "cards", low="Kh 9h", high="Ac 7c 5c 3c 2s")
    expect(tablet.page.locator("[data-proposed]")).to_have_count(2)
    tablet.tap("Accept")
    assert entered(tablet) == as_entered(DEALT | {0: "Kh 9h Ac 7c 5c 3c 2s"})


def test_a_refused_accept_gives_the_proposal_back(tablet, cast):
    tablet.page.route("**/poll/*", lambda route: route.fulfill(status=204))
    read(tablet, DEALT | {0: "Kd 9c? As 7h 5s 3d 2c"})
    tablet.cards("9c")
    step(cast.d1, "buy-in", seat=1, amount=100)
    tablet.tap("Accept")
    expect(tablet.page.locator("#toast")).to_contain_text("behind the table")
    tablet.tap("Accept")
    assert entered(tablet) == as_entered()


def test_accept_waits_out_an_outage_and_counts_once(tablet):
    read(tablet)
    tablet.page.context.set_offline(True)
    tablet.double_tap("Accept")
    tablet.in_mode("paper")
    tablet.page.context.set_offline(False)
    assert entered(tablet) == as_entered()
    assert Step.objects.filter(kind="read").count() == 1


def fails_and_the_pad_works(tablet, why):
    tablet.cards("Kd 9c")
    tablet.tap("Read")
    expect(tablet.page.locator("#toast")).to_contain_text(why)
    tablet.look("camera-fails")
    tablet.cards(BANK[6:])
    assert entered(tablet) == as_entered({0: BANK})


def test_a_lost_read_loses_no_card(tablet):
    tablet.page.route(READ, lambda route: route.abort())
    fails_and_the_pad_works(tablet, "did not answer")


def test_an_empty_picture_loses_no_card(tablet):
    with seeing({}):
        fails_and_the_pad_works(tablet, "saw no cards")


def test_a_refused_permission_loses_no_card(dealt, new_page, film):
    Image.new("RGB", SIZE).save(film, "JPEG")
    tablet = Tablet(new_page())
    expect(tablet.page.locator("#camera-problem")).to_contain_text("not allowed")
    fails_and_the_pad_works(tablet, "not allowed to use the camera")


def test_plain_http_loses_no_card(dealt, new_page):
    page = new_page()
    page.add_init_script("delete Navigator.prototype.mediaDevices")  # as it is without TLS
    fails_and_the_pad_works(Tablet(page), "needs an https:// address")


def test_the_pit_is_sent_a_view_and_a_change_of_camera_reaches_the_tablet(tablet):
    tablet.open("Camera")
    tablet.tap("Send the pit this view")
    expect(tablet.dialog).to_contain_text("The pit has it.")
    tablet.look("camera-view")
    assert frames.newest("T1")
    tablet.tap("Close")
    tablet.open("Camera")
    expect(tablet.dialog).not_to_contain_text("The pit has it.")
    tablet.tap("Close")
    read(tablet)
    setup.choose("T1", "", "pit1")
    expect(tablet.page.locator("video, [data-read]")).to_have_count(0)
    tablet.cards(BANK)
    assert entered(tablet) == as_entered({0: BANK})
