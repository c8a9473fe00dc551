from tests.simulator.actions.choices import Deal
from tests.simulator.machine import simulation


def test_prizes_that_are_held_over_a_count_leave_no_variance(transactional_db, request):
    state = simulation()()
    request.addfinalizer(state.teardown)  # which counts everything, and puts the clock right
    state.open_the_house(games=("progressive", "standard"), depths=("bank", "bank"))
    state.buy_in(table="T1", amount=9000_00, kind="cash", player="4107", twice=True, mistaken=False)
    state.buy_in(
        table="T2", amount=500_00, kind="marker", player="4107", twice=False, mistaken=True
    )
    jackpot = Deal(hands=("jackpot", "sixes", "aces"))
    state.play_a_round(table="T1", deal=jackpot, bank_split=0, twice=True)
    state.release_a_prize(which=0, payer="cage", twice=True)
    state.count_a_tray(table="T1", stays_open=True, twice=False, miscount=0)
    state.release_a_prize(which=0, payer="tray", twice=False)
    assert len(state.house.held) == 2  # two seats' envy, and the jackpot's own two bets, less two
