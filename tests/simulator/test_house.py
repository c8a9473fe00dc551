import os

import pytest
from hypothesis import Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.simulator.actions.choices import Deal
from tests.simulator.house import Broken
from tests.simulator.machine import simulation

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
