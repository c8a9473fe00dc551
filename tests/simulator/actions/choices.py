"""The strategies that several roles share. The first choice of each is the plainest."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.simulator.house import DEALERS
from tests.simulator.model.cards import STOCK
from tests.simulator.model.reckoner import Behind

TABLES = st.sampled_from(list(DEALERS))
WHICH = st.integers(0, 3)
HANDS = st.sampled_from([*STOCK, "ace-high", "five-aces", "jackpot"])
SPLITS = st.sampled_from([0, 0, 0, *range(1, 21, 2), 16, 18])
ERRORS = st.sampled_from([100_00, 20_00, -7_50, 1])
TIP = Behind(2_50, tip=True)


class Deal(NamedTuple):
    """What chance and the players decide in a round."""

    bank: str = "king-high"
    hands: tuple = ("sixes",)  # dealt to the seats in turn
    dice: int = 3
    offer: str = "pass"  # the answer of the first player who is offered the bank
    stake: int | None = None  # a cardroom banker's
    dragon: bool = False
    split: int = 0  # how the first player sets their cards: 0 is the house way
    surrender: bool = False  # the last player, unless their cards are worth showing
    behind: tuple = ()  # the first player's hand, as far as the game allows
    backers: tuple = ()  # behind the stake, if there is one
    prepaid: bool = False  # the first player's wager, if the game allows

    def __repr__(self):
        said = {n: v for n, v in self._asdict().items() if v != self._field_defaults[n]}
        return f"Deal({', '.join(f'{name}={value!r}' for name, value in said.items())})"

    def _repr_pretty_(self, printer, cycle):
        printer.text(repr(self))


DEALS = st.tuples(
    HANDS,
    st.tuples(HANDS, HANDS, HANDS),
    st.integers(3, 18),
    st.sampled_from(["pass", "take", "co-bank", "short"]),
    st.sampled_from([None, 30_00, 130_00]),
    st.sampled_from([False, False, True]),
    SPLITS,
    st.sampled_from([False, False, True]),
    st.sampled_from([(), (), (TIP,), (Behind(40_00), TIP), (TIP, Behind(7_77), Behind(200_00))]),
    st.sampled_from([(), (70_00,), (11_11, 600_00)]),
    st.booleans(),
).map(Deal._make)
