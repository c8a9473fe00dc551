"""Changing a bet in two taps, and what that makes of a whole round."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from paigow import catalog
from tables.live import play
from tables.models import Table
from tables.tablet import usual_bets
from tests.support import step
from tests.tables.tablet import real_round
from tests.tables.tablet.driver import BANK, OUTCOMES, SEATS, Tablet


@pytest.mark.parametrize(("depth", "most"), [("bank", 22), ("full", 58)])
def test_a_real_round_by_pad(new_page, cast, depth, most):
    real_round.lay_table(cast.d1, depth)
    tablet = Tablet(new_page())
    real_round.bet_and_roll(tablet)
    tablet.cards(BANK)
    for seat in (6, 1, 2, 3, 4, 5):
        if depth == "full":
            tablet.cards(SEATS[seat])
        else:
            tablet.call(seat, OUTCOMES[seat])
    real_round.settle_and_pay(tablet)
    assert tablet.taps <= most


@pytest.mark.parametrize(
    ("least", "most", "usual"),
    [
        (1, 100, "1 2 3 4 5 10 15 20 25 30 35 40 45 50 60 75 100"),
        (5, 1000, "5 10 15 20 25 30 35 40 45 50 55 60 65 70 75 80 100 125 150 200 250 300 500"),
        (5, 10_000, "5 10 15 20 25 30 35 40 45 50 60 75 80 100 125 150 200 250 300 500 1000"),
        (15, 2000, "15 20 25 30 35 40 45 50 55 60 75 100 125 150 175 200 250 300 400 500 1000"),
        (25, 5000, "25 30 35 40 45 50 60 75 100 125 150 175 200 250 300 400 500 1000 2000"),
        (100, 10_000, "100 125 150 175 200 250 300 350 400 500 600 750 800 1000 1500 2000 5000"),
        (500, 50_000, "500 600 700 750 800 1000 1500 2000 2500 3000 5000 10000 20000 25000"),
    ],
)
def test_the_usual_amounts_follow_the_limits(least, most, usual):
    keys = usual_bets.wagers(least * 100, most * 100, set())
    assert not {int(dollars) * 100 for dollars in usual.split()} - set(keys)


@given(st.integers(1, 10**7), st.integers(0, 10**8))
def test_the_keys_fit_and_run_from_the_minimum_to_the_maximum(least, more):
    keys = usual_bets.wagers(least, least + more, set())
    assert keys == sorted(set(keys))
    assert (keys[0], keys[-1]) == (least, least + more)
    assert len(keys) <= usual_bets.WAGER_KEYS


def test_a_player_who_keeps_an_old_minimum_keeps_its_keys():
    assert usual_bets.wagers(25_00, 1000_00, {10_00})[:4] == [10_00, 15_00, 20_00, 25_00]


def bets(tablet):
    tablet.settled_down()
    place = play.felt_of(Table.get("T1")).seats[1]
    return place.player, place.wager_cents, place.side_cents, [w.wager_cents for w in place.behind]


def test_a_usual_amount_changes_one_bet_and_undo_takes_it_back(new_page, cast):
    play.create_table("T1", catalog.game("cardroom-fortune"))
    said = {"wager": 25, "side": {"fortune": 5}, "behind": [{"wager": 10}]}
    step(cast.d1, "seat", seat=1, player="Ng", **said)
    tablet = Tablet(new_page())
    tablet.bet(1, "$60")
    assert bets(tablet) == ("Ng", 60_00, {"fortune": 5_00}, [10_00])
    tablet.tap("↶ Undo")
    assert bets(tablet) == ("Ng", 25_00, {"fortune": 5_00}, [10_00])
    for key, after in (
        ("Fortune $10", (25_00, {"fortune": 10_00}, [10_00])),
        ("Fortune off", (25_00, {}, [10_00])),
        ("Out", (0, {}, [])),
    ):
        tablet.open(tablet.seat(1))
        tablet.tap(key)
        assert bets(tablet)[1:] == after


@pytest.mark.parametrize("game", ["standard", "emperors", "cardroom-fortune"])
def test_the_amounts_are_in_one_place_for_every_seat_and_need_no_network(new_page, cast, game):
    play.create_table("T1", catalog.game(game))
    step(cast.d1, "seat", seat=1, wager=25)
    tablet, places = Tablet(new_page()), []
    tablet.page.context.set_offline(True)
    for seat in (1, 2):
        tablet.open(tablet.seat(seat))
        tablet.look(f"usual-bets-{game}-{seat}")
        places.append(tablet.page.get_by_label("Bet $40", exact=True).bounding_box())
        tablet.tap("Bet $40")
        expect(tablet.seat(seat)).to_contain_text("$40")
    assert places[0] == places[1]
