"""From a drawn picture in front of the browser's camera, through the real reader, to the books."""

from playwright.sync_api import expect

from tables.cameras import setup
from tables.live import play
from tables.models import Round, Table
from tests.support import step
from tests.tables.tablet import real_round
from tests.tables.tablet.driver import BANK, SEATS, Tablet
from vision import drawing

DEALT = {seat: (cards[:5], cards[6:]) for seat, cards in ({0: BANK} | SEATS).items()}


def as_set(pile):
    return [set(pile[row].split()) for row in ("low", "high")]


def test_all_49_cards_of_a_real_round_take_12_taps_at_most(tablet_seeing, cast):
    names = {seat: str(seat or "bank") for seat in DEALT}
    picture, boxes = drawing.draw_table({names[seat]: DEALT[seat] for seat in DEALT}, seed=1)
    real_round.lay_table(cast.d1, "full")
    setup.choose("T1", "mounted", "pit1")
    setup.mark_boxes("T1", {seat: boxes[names[seat]] for seat in DEALT}, picture.size, "pit1")
    tablet = tablet_seeing(picture)
    real_round.bet_and_roll(tablet)
    tablet.look("camera-ready")
    tablet.tap("Read")
    tablet.in_mode("proposal")
    tablet.look("camera-whole-table")
    tablet.tap("Accept")
    expect(tablet.page.locator("#pile-0")).to_contain_text("✓ House way")
    tablet.see("camera-accepted")
    real_round.settle_and_pay(tablet)
    assert tablet.taps <= 12
    record = Round.objects.get(pk=real_round.ROUND).record
    entered = [as_set(pile) for pile in (record["bank"], *record["hands"])]
    assert entered == [[set(row.split()) for row in rows] for rows in DEALT.values()]


def test_a_hand_held_camera_reads_the_hand_that_is_next(tablet_seeing, cast, table, film):
    setup.choose("T1", "hand", "pit1")
    step(cast.d1, "seat", seat=1, wager=25)
    tablet = tablet_seeing(drawing.draw_hand(*DEALT[0], seed=1))
    tablet.dice(9)
    tablet.tap("Read")
    expect(tablet.page.locator("#proposal-title")).to_have_text("Dealer's hand, 7 cards")
    tablet.look("camera-one-hand")
    tablet.tap("Accept")
    expect(tablet.page.locator("#entry-label")).to_have_text("Seat 1")

    # Choosing a camera opens it afresh, which is when Chromium looks at its file.
    drawing.draw_hand(*DEALT[1], seed=2).save(film, "JPEG", quality=92)
    tablet.open("Camera")
    tablet.tap(tablet.page.locator("#cameras button").first)
    tablet.has_picture()
    tablet.look("camera-aim")
    tablet.tap(tablet.dialog.get_by_role("button", name="Read"))
    tablet.tap("Accept")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$23.75")
    record = Round.objects.get().record
    assert as_set(record["hands"][0]) == [set(row.split()) for row in DEALT[1]]


def test_the_demo_s_felt_is_labelled_as_drawn(new_page, cast, table, settings):
    settings.CHUNG_DEMO = True
    setup.choose("T1", "drawn", "pit1")
    step(cast.d1, "seat", seat=1, wager=25)
    tablet = Tablet(new_page())
    tablet.dice(9)
    expect(tablet.page.get_by_role("button", name="Read")).to_contain_text("Drawn felt")
    tablet.tap("Read")
    expect(tablet.page.locator("#picture-note")).to_contain_text("Drawn felt, not a photograph")
    expect(tablet.page.locator("#picture")).to_be_visible()
    tablet.look("camera-drawn")
    tablet.tap("Accept")
    tablet.settled_down()
    assert len(play.felt_of(Table.get("T1")).hands[1].held) == 7
