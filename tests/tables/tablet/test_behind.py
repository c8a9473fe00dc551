"""Wagers behind, bets for the dealer and backers, as a dealer taps them."""

from playwright.sync_api import expect

from paigow import catalog
from tables.live import play
from tables.models import Finding, Round
from tests.support import step
from tests.tables.tablet.driver import BANK, SEATS, Tablet


def sheet(page):
    lines = page.locator("#stake-sheet > *")
    expect(lines.first).to_be_visible()
    assert page.locator("#stake-sheet").evaluate("box => box.scrollWidth <= box.clientWidth")
    return [" ".join(line.split()) for line in lines.all_inner_texts()]


def put(tablet, slot, *chips):
    tablet.tap(tablet.dialog.get_by_role("group", name=slot).locator("[data-amount]"))
    for chip in chips:
        tablet.tap(chip)


def test_a_cardroom_dealer_is_told_which_stake_meets_each_bet(cast, new_page):
    play.create_table("T1", catalog.game("cardroom-fortune"), depth="bank")
    step(cast.d1, "seat", seat=1, wager=10, player="Ann")
    step(cast.d1, "seat", seat=3, wager=25)
    step(cast.d1, "seat", seat=7, wager=100, side={"fortune": 5})
    tablet = Tablet(page := new_page())
    tablet.wager(2, 50)
    tablet.tap(tablet.seat(2))
    put(tablet, "Behind 1", "$25", "$5")
    put(tablet, "Dealer's bet", "$5")
    tablet.look("behind-seat")
    tablet.tap("Done")
    tablet.tap("Takes it")
    tablet.open("Stake: covers all")
    tablet.dialog.locator("[name=stake]").fill("60")
    put(tablet, "Backer 1", "$100")
    tablet.dialog.get_by_label("Backer 1: name or card").fill("Cy")
    tablet.look("behind-backers")
    tablet.tap("Done")
    expect(page.get_by_role("button", name="Stake: $60, and 1 backer")).to_be_visible()
    expect(page.locator("#fees-first")).to_contain_text("$6 in all")
    tablet.see("behind-bets")
    tablet.dice(8)
    tablet.cards(BANK)
    for seat, call in {2: "Win", 3: "Push", 7: "Lose"}.items():
        tablet.call(seat, call)
    tablet.see("behind-calls")
    tablet.tap("Settle")
    assert sheet(page) == [
        "Banker $60 Ann loses $60",
        "2 Wager Pay $50",
        "2 Behind 1 Pay $10",
        "Backer 1 $100 Cy wins $50",
        "2 Behind 1, rest Pay $20",
        "2 Dealer's bet Pay $5",
        "7 Wager Take $75",
        "No action",
        "7 Wager, rest Return $25",
        "7 Fortune Return $5",
        "Pushes",
        "3 Wager Push",
    ]
    tablet.see("behind-pay")
    tablet.open("Paid something else")
    tablet.dialog.get_by_role("group", name="Seat 1, backer 1").get_by_label("Net").fill("55")
    tablet.look("behind-paid-otherwise")
    tablet.tap("Paid this way")
    tablet.at_round("T1-0002")
    assert list(Finding.objects.values_list("seat", "about", "cost_cents")) == [
        (1, "behind-1", 500)
    ]


def test_a_full_cardroom_table_is_paid_from_one_screen(cast, new_page):
    play.create_table("T1", catalog.game("cardroom-face-up"), depth="bank")
    behind = [{"wager": 125}, {"wager": 15}, {"wager": 1, "tip": True}]
    for seat in range(1, 8):
        bets = {"side": {"fortune": 5, "ace-high": 5}, "behind": behind}
        step(cast.d1, "seat", seat=seat, wager=250, **bets)
    step(cast.d1, "bank", seat=1, answer="take", stake=900, behind=[{"stake": 1450}] * 3)
    tablet = Tablet(page := new_page())
    tablet.see("behind-full-bets")
    tablet.dice(9)
    tablet.cards(SEATS[2])
    tablet.tap(tablet.seat(4))
    tablet.cards(SEATS[1])
    for seat in (2, 3, 5, 6, 7):
        tablet.call(seat, "Lose")
    tablet.see("behind-full-calls")
    tablet.tap("Settle")
    # Four stakes, 24 wagers and 12 side bets, two of which are split between stakes.
    assert len(sheet(page)) == 4 + 24 + 12 + 2
    tablet.see("behind-full-pay")


def test_a_bet_for_the_dealer_and_a_prepaid_wager_are_paid_apart(cast, new_page):
    play.create_table("T1", catalog.game("fortune", {"prepay": True}), depth="bank")
    for seat in range(2, 7):
        step(cast.d1, "seat", seat=seat, wager=25, side={"fortune": 5})
    tablet = Tablet(page := new_page())
    tablet.tap(tablet.seat(1))
    tablet.dialog.locator("[name=wager]").fill("105")
    tablet.dialog.locator("[name=prepaid]").check()
    tablet.look("tip-closed")
    tablet.tap("Dealer's bet")
    tablet.tap("$5")
    tablet.look("tip-open")
    tablet.tap("Done")
    tablet.dice(9)
    tablet.cards(BANK)
    for seat in range(1, 7):
        tablet.call(seat, "Win")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$100")
    expect(page.locator("#stop-1 .other")).to_have_text("Dealer's bet Pay $4.75")
    tablet.see("tip-pay")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0002")
    expect(tablet.seat(1).locator(".behind")).to_have_text("Prepaid")
    assert Round.objects.get().result["commission"] == "11.50"
