"""Makes a Hypothesis state machine of the actions and the invariants."""

from contextlib import ExitStack
from random import Random
from unittest import mock

import time_machine
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from tests.simulator import invariants
from tests.simulator.actions import (  # noqa: F401
    ACTIONS,
    accountant,
    cage,
    camera,
    dealer,
    paper,
    pit,
    players,
    time,
)
from tests.simulator.house import DEALERS, House
from tests.simulator.model.clock import START, Clock
from tests.simulator.model.reckoner import GAMES


class Simulation(RuleBasedStateMachine):
    """Each action is a method, so a script that Hypothesis prints can be run as it stands."""

    left_out = frozenset()

    def __init__(self):
        super().__init__()
        self._exits, self._sound = ExitStack(), False

    def open_the_house(self, games, depths):
        traveller = self._exits.enter_context(time_machine.travel(START, tick=False))
        # The server draws the sampled seat.
        self._exits.enter_context(mock.patch("secrets.randbits", Random(0).getrandbits))
        self.house = House(Clock(traveller.move_to), games, depths, self.left_out)
        self._sound = True

    def take(self, action, **arguments):
        self._sound = False
        before = self.house.clock.now
        action(self.house, **arguments)
        # Every request moves the clock, so if it stands still the product was not touched.
        if self.house.clock.now != before:
            invariants.check_all(self.house)
        self._sound = True

    def teardown(self):
        """Every run ends with a full count, so that no variance stays hidden in an open tray."""
        with self._exits:
            if self._sound:
                self.take(accountant.count_everything)


def simulation(left_out=()):
    """The machine, without the games, actions and invariants of these names."""

    def each_table(choices):
        return st.tuples(*[st.sampled_from(choices)] * len(DEALERS))

    @initialize(
        games=each_table([game for game in GAMES if game not in left_out]),
        depths=each_table(["bank", "full", "sampled"]),
    )
    def open_the_house(self, games, depths):
        Simulation.open_the_house(self, games, depths)

    rules = {name: _as_rule(*ACTIONS[name]) for name in ACTIONS if name not in left_out}
    members = {"left_out": frozenset(left_out), "open_the_house": open_the_house, **rules}
    return type("WholeHouse", (Simulation,), members)


def _as_rule(action, strategies):
    def method(self, **arguments):
        self.take(action, **arguments)

    method.__name__ = action.__name__
    return rule(**strategies)(method)
