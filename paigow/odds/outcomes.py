"""The main wager's figures, and the outcome of many comparisons at once."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from paigow.documents import Json
from paigow.houseway import HouseWay
from paigow.rules import RuleSet
from paigow.showdown import gross_cents, judge

# Told how much of a long run is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], object]
# How the player sets: by a house way, or for the best result. None is as players usually do.
Player: TypeAlias = HouseWay | Literal["best"] | None
Strengths: TypeAlias = NDArray[np.int32]


@dataclass(frozen=True, slots=True)
class Figures:
    """Shares of 1, from one side of the table. `edge` is what that side loses of each wager."""

    win: float
    push: float
    lose: float
    edge: float
    error: float = 0  # the edge's standard error; 0 where it is exact
    trips: float = 0


@dataclass(frozen=True, slots=True)
class Banking:
    """A round as banker against so many equal wagers. Amounts are in wagers."""

    hands: int
    net: float  # after commission on the round's net win
    gain: float  # over playing one wager against the bank instead
    error: float

    @property
    def edge(self) -> float:
        return -self.net / self.hands


@dataclass(frozen=True, slots=True)
class MainOdds:
    way: str  # how the player sets: a house way's name, or "best"
    against: str  # the house way of the other side
    player: Figures
    house_way: Figures | None = None  # had the player used the house way, where `way` is "best"
    banker: Figures | None = None  # the same player, banking one hand
    banking: tuple[Banking, ...] = ()
    deals: int = 0  # of seven hands each; 0 where the figures are exact
    seed: int = 0

    def to_json(self) -> Json:
        rest = asdict(self)
        del rest["player"]
        rest["banking"] = [asdict(row) | {"edge": row.edge} for row in self.banking]
        return asdict(self.player) | rest

    @classmethod
    def from_json(cls, data: Json) -> Self:
        def figures(row: Json) -> Figures:
            return Figures(**{name: row[name] for name in Figures.__slots__})

        return cls(
            data["way"],
            data["against"],
            figures(data),
            data["house_way"] and figures(data["house_way"]),
            data["banker"] and figures(data["banker"]),
            tuple(Banking(r["hands"], r["net"], r["gain"], r["error"]) for r in data["banking"]),
            data["deals"],
            data["seed"],
        )


class Referee:
    """Looks up wins, pushes and losses, as 1, 0 and -1, in a table that the live rules fill."""

    def __init__(self, rules: RuleSet) -> None:
        orders = [(low, high) for low in (-1, 0, 1) for high in (-1, 0, 1)]
        results = [gross_cents(judge(ours, (0, 0), rules), 1, rules) for ours in orders]
        self._results = np.array(results, dtype=np.int8)

    def __call__(
        self, low: Strengths, high: Strengths, bank_low: Strengths, bank_high: Strengths
    ) -> NDArray[np.int8]:
        order = 3 * _order(low, bank_low) + _order(high, bank_high) + 4
        results: NDArray[np.int8] = self._results.take(order)
        return results


def _order(ours: Strengths, theirs: Strengths) -> NDArray[np.int8]:
    return (ours > theirs).view(np.int8) - (ours < theirs).view(np.int8)


def after_commission(gross: NDArray[Any], rules: RuleSet) -> NDArray[np.float64]:
    """Commission is taken unrounded, since what rounding adds depends on the wager."""
    net: NDArray[np.float64] = gross - np.maximum(gross, 0) * (float(rules.commission) / 100)
    return net
