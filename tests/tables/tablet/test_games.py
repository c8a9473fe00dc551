"""A round of each game, and the bank's circuit, in a real browser."""

import pytest
from playwright.sync_api import expect

from paigow import catalog
from payouts import ledger
from payouts.models import TaxFlag
from tables.live import play
from tables.models import Round
from tests.support import step
from tests.tables.tablet.driver import BANK, SEATS, Tablet


@pytest.fixture
def at_table(new_page, cast):
    def set_up(game, depth, wagers, **settings):
        play.create_table("T1", catalog.game(game, settings), depth=depth)
        for seat, (wager, side) in wagers.items():
            step(cast.d1, "seat", seat=seat, wager=wager, side=side)
        return Tablet(new_page())

    return set_up


def hands(round_id="T1-0001"):
    return {hand["seat"]: hand for hand in Round.objects.get(pk=round_id).result["hands"]}


def finish(tablet, next_round):
    tablet.tap("Settle")
    tablet.tap("Paid as shown")
    tablet.at_round(next_round)


def test_a_circuit_with_a_pass_a_player_bank_a_co_bank_and_a_dragon_hand(at_table):
    tablet = at_table("standard", "bank", {1: (100, {}), 2: (60, {}), 4: (50, {}), 6: (20, {})})
    page = tablet.page

    def house_round(next_round, seats):
        tablet.cards(BANK)
        for seat in seats:
            tablet.call(seat, "Push")
        finish(tablet, next_round)

    tablet.dice(9)
    house_round("T1-0002", (1, 2, 4, 6))
    tablet.wager(5, 10)
    tablet.settled_down()
    expect(page.locator(".bank-box")).to_contain_text("Seat 5 may not bank: had no wager")
    tablet.look("bank-offer")
    tablet.tap("Passes")
    expect(page.locator(".bank-box")).to_contain_text("Offer the bank to seat 4")
    tablet.tap("Takes it")
    expect(tablet.seat(4).locator(".chung")).to_have_text("Bank")
    expect(tablet.seat(6)).to_contain_text("Passed")
    expect(page.locator(".dealer")).to_contain_text("$50")
    tablet.see("player-bank")
    tablet.open("House's wager: $50")
    tablet.tap("$100")
    tablet.tap("Done")
    expect(tablet.dialog).to_contain_text("at most the banker's last wager, $50.00")
    tablet.look("house-wager")
    tablet.tap("Cancel")
    tablet.dice(8)
    expect(page.locator(".callout")).to_contain_text("First pile to seat 4")
    tablet.cards(f"{BANK} {SEATS[3]}")
    for seat, outcome in {1: "Lose", 2: "Win", 5: "Push", 6: "Push"}.items():
        tablet.call(seat, outcome)
    tablet.see("player-bank-cards")
    tablet.tap("Settle")
    expect(page.locator(".stop .net")).to_have_text(
        ["House pays$50", "Even—", "Even—", "Take$100", "Pay$57", "Pay$85.50"]
    )
    tablet.see("player-bank-pay")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0003")

    expect(page.locator(".bank-box")).to_contain_text("The house banks")
    tablet.dice(9)
    expect(page.locator(".dragon")).to_contain_text("seat 6")
    tablet.see("dragon-offer")
    tablet.tap("Passes")
    expect(page.locator(".dragon")).to_contain_text("seat 5")
    tablet.open("Less")
    tablet.look("dragon-less")
    tablet.tap("Cancel")
    tablet.tap("Takes $10")
    tablet.cards(f"{BANK} {SEATS[1]}")
    for seat in (1, 2, 4, 5, 6):
        tablet.call(seat, "Push")
    tablet.see("dragon")
    finish(tablet, "T1-0004")
    assert hands("T1-0003")[3]["net"] == "9.50"

    tablet.tap("Co-bank")
    expect(tablet.seat(2).locator(".chung")).to_have_text("Co-bank")
    tablet.see("co-bank")
    tablet.dice(9)
    tablet.cards(BANK)
    for seat in (1, 4, 5, 6):
        tablet.call(seat, "Lose")
    finish(tablet, "T1-0005")
    assert Round.objects.get(pk="T1-0004").result["bank"]["net"] == "85.50"
    offers = Round.objects.get(pk="T1-0002").record["offers"]
    assert [(o["seat"], o["answer"]) for o in offers if "of" not in o] == [
        (6, "pass"),
        (5, "ineligible"),
        (4, "take"),
    ]


def test_a_cardroom_s_stake_runs_out(at_table):
    tablet = at_table("cardroom", "bank", {1: (10, {}), 2: (100, {}), 3: (100, {}), 4: (25, {})})
    tablet.dice(7)
    expect(tablet.page.locator("#toast")).to_contain_text("a player must take the bank")
    tablet.tap("Takes it")
    tablet.tap("Stake: covers all")
    for chip in ("$100", "$25", "$25"):
        tablet.tap(chip)
    tablet.look("stake")
    tablet.tap("Done")
    expect(tablet.page.locator(".bank-box")).to_contain_text("Stake: $150")
    tablet.dice(7)
    tablet.cards(BANK)
    for seat in (2, 3, 4):
        tablet.call(seat, "Win")
    tablet.tap("Settle")
    expect(tablet.page.locator(".stop .net")).to_have_text(
        ["Pay$99", "Pay$49", "Take$1", "Take$152"]
    )
    tablet.see("cardroom-pay")
    assert hands()[4]["outcome"] == "no-action"


def test_face_up_pushes_on_the_dealer_s_ace_high(at_table):
    tablet = at_table("face-up", "bank", {1: (25, {"ace-high": 5}), 2: (25, {})})
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.see("face-up")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$25")
    assert [hand["outcome"] for hand in hands().values()] == ["push", "push"]


def test_fortune_pays_envy(at_table):
    tablet = at_table("fortune", "bank", {1: (25, {"fortune": 5}), 3: (25, {})})
    tablet.wager(2, 25, fortune=5)
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.call(1, "Cards")
    tablet.cards("Ah Qs 8s 8h 8c 8d 2d")
    tablet.call(2, "Push")
    tablet.call(3, "Lose")
    tablet.see("fortune-calls")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$148.75")
    tablet.see("fortune-pay")
    assert (hands()[2]["envy"], hands()[2]["side"]) == ("5.00", {"fortune": "-5.00"})


def test_a_progressive_hit_waits_for_a_pit_boss(at_table):
    bets = {"progressive": 1, "fortune": 5}
    tablet = at_table("progressive", "bank", {2: (25, {"progressive": 1}), 5: (50, bets)})
    expect(tablet.page.locator(".meter")).to_contain_text("$10,000.00")
    tablet.tap(tablet.seat(5))
    tablet.look("side-bets-dialog")
    tablet.tap("Cancel")
    tablet.see("progressive-bets")
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.call(2, "Cards")
    tablet.cards("Ah Kh Qh Jh Th 9h 8h")
    tablet.call(5, "Lose")
    tablet.tap("Settle")
    # Of its $10,024.15, the jackpot of $10,000.40 is held for its tax form.
    expect(tablet.stop(2)).to_have_text("Pay$23.75")
    expect(tablet.page.locator("#stop-2")).to_contain_text("$10,000.40")
    expect(tablet.page.get_by_role("button", name="Paid as shown")).to_have_count(0)
    tablet.see("jackpot")
    amount, column = (
        tablet.page.locator(part).bounding_box() for part in ("#stop-2 text", "#stop-2")
    )
    assert column["width"] * 0.75 < amount["width"] < column["width"]
    tablet.tap("Pit boss approves")
    tablet.approve("Approve")
    tablet.tap("Paid as shown")
    tablet.at_round("T1-0002")
    assert ledger.read_meter("progressive") == 10_000_00
    # The jackpot, and the envy that it earns seat 5's $5 bet.
    assert sorted(TaxFlag.objects.values_list("win_cents", flat=True)) == [5_000_00, 9_999_40]


def test_mania_settles_its_three_card_bet_first(at_table):
    tablet = at_table(
        "mania", "full", {1: (25, {"mania-3": 5, "mania-7": 5}), 2: (25, {"mania-3": 5})}
    )
    tablet.dice(9)
    expect(tablet.page.locator("#entry-hint")).to_have_text("First three cards")
    tablet.cards("8s 8h 8c Jh 6s 3s")
    expect(tablet.seat(1)).to_contain_text("Mania 3: pay $150")
    expect(tablet.seat(2)).to_contain_text("Mania 3: take it")
    tablet.see("mania-three")
    tablet.cards(f"{BANK} {SEATS[1]} {SEATS[2]}")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$38.75")
    expect(tablet.seat(1)).not_to_contain_text("$150")
    tablet.see("mania-pay")
    assert hands()[1]["side"] == {"mania-3": "150.00", "mania-7": "15.00"}


def test_three_card_takes_the_same_card_up_to_six_times(at_table):
    wagers = {1: (10, {"pyramid": 5, "redgreen": 5}), 4: (10, {}), 7: (25, {"pyramid": 2})}
    tablet = at_table("three-card", "full", wagers)
    tablet.see("three-card-bets")
    tablet.tap("No dice")
    tablet.cards("9c Kd 2h Qs Qs Qs Qs Qs Qs")
    expect(tablet.page.locator("[data-card=Qs]")).to_be_disabled()
    tablet.see("three-card-pad")
    tablet.cards("Td As 4c")
    tablet.tap("Settle")
    expect(tablet.stop(1)).to_have_text("Pay$550")
    tablet.see("three-card-pay")
    assert [hand["outcome"] for hand in hands().values()] == ["trips", "trips", "win"]


def test_rules_published_between_rounds_reach_the_tablet(at_table):
    tablet = at_table("fortune", "full", {1: (25, {"fortune": 5})})
    play.change_table("T1", "pit1", catalog.game("three-card"))
    expect(tablet.page.locator("[data-card=Jk]")).to_have_count(0)
    expect(tablet.page.locator(".callout")).to_contain_text("this is 3 Card Pai Gow")
    expect(tablet.seat(1)).to_contain_text("$25")
    expect(tablet.seat(1)).not_to_contain_text("Fortune")


def test_a_full_table_against_a_mis_set_co_bank_fits_the_screen(at_table, cast):
    bets = {"emperors": 100, "insurance": 25}
    tablet = at_table("emperors", "full", dict.fromkeys(SEATS, (987.5, bets)), house_way="mgm")
    step(cast.d1, "slip")
    tablet.at_round("T1-0002")
    tablet.tap("Co-bank")
    tablet.settled_down()
    tablet.dice(7)
    tablet.settled_down()
    tablet.page.keyboard.type("9c 7h As Kd 5s 3d 2c ")
    tablet.page.keyboard.type(" ".join(SEATS[seat] for seat in range(1, 6)))
    expect(tablet.page.locator("#pile-6")).to_contain_text("Reset the hand")
    tablet.tap("Settle")
    tablet.in_mode("pay")
    tablet.see("crowded-pay")
    tablet.open("Paid something else")
    tablet.look("crowded-paid-otherwise")
    assert Round.objects.get().findings.get().kind == "house-way"
