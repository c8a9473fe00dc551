"""What is keyed into the tablet's dialogs is what is booked, in a real browser."""

import pytest
from playwright.sync_api import expect

from paigow import catalog
from tables.live import play
from tables.models import Round, Table
from tables.rounds import records
from tests.support import BANK as BANK_SETTING
from tests.support import LOSER, WINNER, step
from tests.tables.tablet.driver import BANK, SEATS, Tablet


def felt():
    return play.felt_of(Table.objects.get())


def field(tablet, seat, name):
    return tablet.dialog.locator(f"[data-moved='{seat}'] [name='{name}']")


def test_an_amount_paid_otherwise_is_read_as_keyed(new_page, cast):
    play.create_table("T1", catalog.game("progressive"))
    hands = {1: WINNER, 2: LOSER, 3: {"low": "Jh Ts", "high": "6s 6h 6c 6d 3s"}}
    for seat in hands:
        step(cast.d1, "seat", seat=seat, wager=25, side={"progressive": 1})
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK_SETTING)
    for seat, hand in hands.items():
        step(cast.d1, "cards", seat=seat, **hand)
    step(cast.d1, "settle")
    tablet = Tablet(new_page())
    tablet.see("progressive-pay")
    tablet.open("Paid something else")
    expect(field(tablet, 3, "side_paid.progressive")).to_have_value("75.00")
    keyed = {(1, "paid"): "Minus 2 5", (2, "paid"): "2 5", (3, "side_paid.progressive"): "8 0"}
    for place, keys in keyed.items():
        tablet.tap(field(tablet, *place))
        for key in keys.split():
            tablet.tap(key)
    tablet.look("paid-otherwise-keyed")
    tablet.tap("Paid this way")
    tablet.at_round("T1-0002")
    paid = records.full_json(Round.objects.get())["hands"]
    assert [(hand["paid"], hand["side_paid"]["progressive"]) for hand in paid] == [
        ("-25.00", "-1.00"),
        ("25.00", "-1.00"),
        ("0.00", "79.00"),
    ]


def test_a_changed_bet_moves_with_its_player_and_clear_sits_out(new_page, cast):
    play.create_table("T1", catalog.game("fortune"))
    step(cast.d1, "seat", seat=1, wager=25, side={"fortune": 5}, player="Ng")
    tablet = Tablet(new_page())
    tablet.tap(tablet.seat(1))
    tablet.tap("$100")
    tablet.tap("Moves to seat 4")
    tablet.settled_down()
    assert [(seat, p.player, p.wager_cents, p.side_cents) for seat, p in felt().seats.items()] == [
        (4, "Ng", 100_00, {"fortune": 5_00})
    ]
    tablet.tap(tablet.seat(4))
    tablet.tap("Clear")
    tablet.tap("Done")
    expect(tablet.seat(4)).to_contain_text("Out")
    assert felt().seats[4].side_cents == {}
    tablet.wager(4, "", fortune=5)
    expect(tablet.dialog).to_contain_text("A side bet needs a main wager.")


@pytest.mark.parametrize(
    ("game", "key"), [("standard", "House's wager: $130"), ("cardroom", "Stake: $130")]
)
def test_done_on_a_banker_s_dialog_changes_nothing(new_page, cast, game, key):
    play.create_table("T1", catalog.game(game))
    for seat in (1, 2):
        step(cast.d1, "seat", seat=seat, wager=130)
    if game == "cardroom":
        step(cast.d1, "bank", seat=1, answer="take", stake=130)
    step(cast.d1, "slip")
    tablet = Tablet(new_page())
    tablet.see(f"{game}-second-offer")
    tablet.tap("Takes it")
    tablet.settled_down()
    before = felt().banker
    tablet.open(key)
    tablet.look(f"{game}-standing-amount")
    tablet.tap("Done")
    expect(tablet.dialog).to_have_count(0)
    assert felt().banker == before


def test_a_surrender_is_withdrawn_and_unseen_bets_are_named(new_page, cast):
    play.create_table("T1", catalog.game("emperors"), depth="bank")
    for seat in SEATS:
        side = {"emperors": 5, "insurance": 5 * (seat != 3)}
        step(cast.d1, "seat", seat=seat, wager=20, side=side)
    tablet = Tablet(new_page())
    tablet.dice(9)
    tablet.cards(BANK)
    tablet.call(1, "Surrender")
    tablet.see("unseen")
    tablet.call(1, "Cards")
    tablet.cards(SEATS[1])
    tablet.see("surrender-stands")
    tablet.call(1, "Withdraw the surrender")
    expect(tablet.seat(1)).to_contain_text("Win")
