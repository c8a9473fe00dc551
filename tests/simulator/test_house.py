import os

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.simulator.actions.choices import TIP, Deal
from tests.simulator.drivers import product
from tests.simulator.house import Broken
from tests.simulator.machine import simulation
from tests.simulator.model.reckoner import Behind

RUNS = int(os.environ.get("SIMULATE_RUNS", 6))
ACTIONS_A_RUN = int(os.environ.get("SIMULATE_ACTIONS", 25))
SEED = int(os.environ.get("SIMULATE_SEED", 1))
LEFT_OUT = os.environ.get("SIMULATE_WITHOUT", "").split()


def test_the_house_is_right_whatever_its_people_do(transactional_db):
    size = settings(
        max_examples=RUNS, stateful_step_count=ACTIONS_A_RUN, phases=[Phase.generate, Phase.shrink]
    )
    run_state_machine_as_test(seed(SEED)(simulation(LEFT_OUT)), settings=size)


@pytest.mark.parametrize(
    ("left_out", "complaint"),
    [((), "players_have_their_due"), (["players_have_their_due"], "rounds_are_booked_as_played")],
)
def test_it_notices_a_round_that_is_a_cent_out(left_out, complaint, transactional_db):
    state = simulation(left_out)()
    state.open_the_house(games=("standard", "standard"), depths=("bank", "bank"))
    deal = Deal(bank="aces", hands=("king-high",))
    state.play_a_round(table="T1", deal=deal, bank_split=0, twice=False)
    state.house.rounds[0].play.hands[1].wager += 1
    with pytest.raises(Broken, match=complaint):
        state.teardown()


@pytest.mark.parametrize("game", ["cardroom-fortune", "cardroom-face-up", "house-fortune"])
def test_wagers_behind_and_backers_get_their_due_by_every_route(game, transactional_db):
    state = simulation()()
    state.open_the_house(games=(game, "standard"), depths=("bank", "bank"))
    shared = {"stake": 30_00, "behind": (TIP, Behind(7_77)), "backers": (11_11, 90_00)}
    deal = Deal(hands=("aces", "sixes"), dice=8, offer="take", prepaid=True, **shared)
    state.change_a_bet(table="T1", seat=3, wager=33_33, side=25_00)
    state.play_a_round(table="T1", deal=deal, bank_split=0, twice=False)
    state.void_in_play(table="T1", deal=deal, bank_shown=True, which=None)
    state.void_in_play(table="T1", deal=deal, bank_shown=True, which=0)
    outage = {"lost_at": "cards", "stray_tap": False, "then": None, "back_soon": True}
    state.finish_on_paper(table="T1", deal=deal, extra=20_00, **outage)
    state.import_a_slip(which=0)
    state.correct_the_cards(which=0, seat=0, held="king-high", twice=False)
    state.teardown()


@pytest.mark.parametrize("game", ["standard", "fortune", "mania", "cardroom-fortune"])
def test_a_camera_that_misreads_moves_no_money(game, transactional_db):
    state = simulation()()
    state.open_the_house(games=(game, "standard"), depths=("full", "bank"))
    deal = Deal(bank="nines", hands=("aces", "sixes"), offer="take")
    for misread, mend in ((None, "at once"), ("king-high", "at once"), ("trips", "after undo")):
        state.deal_by_camera(table="T1", deal=deal, which=0, misread=misread, mend=mend, twice=True)
    state.correct_the_cards(which=0, seat=0, held="king-high", twice=False)
    state.teardown()


def test_a_void_gives_back_its_fees_though_the_next_round_has_other_rules(transactional_db):
    state = simulation()()
    state.open_the_house(games=("cardroom-face-up", "standard"), depths=("bank", "bank"))
    deal = Deal(hands=("aces", "sixes"), offer="take")
    state.void_in_play(table="T1", deal=deal, bank_shown=False, which=None)
    state.publish_rules(game="standard", table="T1")
    state.void_in_play(table="T1", deal=deal, bank_shown=False, which=None)
    voided = state.house.rounds[-1]
    assert voided.fees_first
    assert not any(voided.purses.values())
    state.teardown()


def test_two_houses_that_close_at_one_instant_keep_their_own_figures(transactional_db):
    closings = set()
    for wager in (100_00, 200_00):
        state = simulation()()
        state.open_the_house(games=("standard", "standard"), depths=("bank", "bank"))
        state.change_a_bet(table="T1", seat=1, wager=wager, side=0)
        deal = Deal(bank="king-high", hands=("five-aces",))
        state.play_a_round(table="T1", deal=deal, bank_split=0, twice=False)
        state.close_a_day(counted=True, days_ago=0)
        closings.add((state.house.clock.now, state.house.books.closed_through))
        state.teardown()
    assert len(closings) == 1


def test_a_round_on_paper_follows_the_opener_though_the_clock_went_back(transactional_db):
    state = simulation()()
    state.open_the_house(games=("standard", "standard"), depths=("bank", "bank"))
    deal = Deal(bank="king-high", hands=("five-aces",))
    state.wait_for_the_next_day()
    state.play_a_round(table="T1", deal=deal, bank_split=0, twice=False)
    state.set_the_clock_back(minutes=10)
    outage = {"lost_at": "cards", "stray_tap": False, "extra": 0, "back_soon": True}
    state.finish_on_paper(table="T1", deal=deal, then=deal, **outage)
    state.wait(minutes=90)
    state.teardown()
    assert product.report("variance", "table-day")["rows"][-1]["variance"] == "0.00"
