"""The engine beside its rivals: `python -m benchmarks.engine`.

Needs `pip install -r benchmarks/requirements.txt`. Times are processor time, so that other work on
the machine counts for less. The engine remembers what it has worked out about a class of hands, so
each job is timed twice: cold, with nothing remembered, and then warm, on hands that are new again.
"""

import contextlib
import importlib
import io
import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import PackageNotFoundError, distribution
from statistics import median
from typing import Any, Final, NamedTuple

from paigow import catalog
from paigow.cards import JOKER, NAMES, RANK, Cards
from paigow.odds import main_odds
from paigow.odds.simulation import PILES
from paigow.ranks import Ranking
from paigow.setting import Setter

HANDS: Final = 200_000
# The rival's house way is slow, and keeps nothing from one hand to the next.
RIVAL_HANDS: Final = 10_000
REPEATS: Final = 5


class Row(NamedTuple):
    work: str
    ours: float  # hands a second
    rival: str
    theirs: float
    target: float  # the ratio to reach

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs


def rate(function: Callable[[Any], object], hands: Sequence[object]) -> float:
    start = time.process_time()
    for hand in hands:
        function(hand)
    return len(hands) / (time.process_time() - start)


def spread_rate(function: Callable[..., object], hands: Sequence[Cards]) -> float:
    """For a function that takes its five cards as five arguments."""
    start = time.process_time()
    for a, b, c, d, e in hands:
        function(a, b, c, d, e)
    return len(hands) / (time.process_time() - start)


def deal(shuffle: random.Random, count: int, size: int, deck: int) -> list[Cards]:
    return [tuple(shuffle.sample(range(deck), size)) for _ in range(count)]


def rank_five(shuffle: random.Random) -> Iterator[Row]:
    """Without the joker, which the rivals lack. Cold includes building the ranking's tables."""
    eval7, phevaluator = map(importlib.import_module, ("eval7", "phevaluator"))
    their_cards = [eval7.Card(name) for name in NAMES[:JOKER]]
    runs = []
    for _ in range(REPEATS):
        first, second = (deal(shuffle, HANDS, 5, 52) for _ in range(2))
        parsed = [[their_cards[card] for card in hand] for hand in second]
        start = time.process_time()
        high = Ranking("second", "bug").high
        building = time.process_time() - start
        runs.append(
            (
                HANDS / (building + HANDS / rate(high, first)),
                rate(high, second),
                rate(eval7.evaluate, parsed),
                spread_rate(phevaluator.evaluate_5cards, second),
            )
        )
    cold, warm, *rivals = map(median, zip(*runs, strict=True))
    for state, ours in (("cold", cold), ("warm", warm)):
        for name, theirs in zip(("eval7", "phevaluator"), rivals, strict=True):
            yield Row(f"Rank five cards, {state}", ours, name, theirs, 1)


def pygow_rate(shuffle: random.Random) -> float:
    # Its modules import one another by bare name, from a folder whose name cannot be imported.
    folder = str(distribution("pygow-poker").locate_file("pygow-poker"))
    if folder not in sys.path:
        sys.path.append(folder)
    house_way = importlib.import_module("house_strat").house_strat
    names = [f"{RANK[card]:02d}{NAMES[card][1]}" for card in range(JOKER)] + ["JKR"]
    hands = [[names[card] for card in hand] for hand in deal(shuffle, RIVAL_HANDS, 7, 53)]

    def attempt(hand: list[str]) -> None:
        try:  # noqa: SIM105 (a context manager would add to its time)
            house_way(hand)
        except Exception:
            pass  # it fails on a few hands, which count as set all the same

    with contextlib.redirect_stdout(io.StringIO()):
        return rate(attempt, hands)


def set_seven(shuffle: random.Random) -> Iterator[Row]:
    runs = []
    for _ in range(REPEATS):
        setter = Setter(catalog.game("standard").house_way, Ranking("second", "bug"))
        cold, warm = (rate(setter.set, deal(shuffle, HANDS, 7, 53)) for _ in range(2))
        runs.append((cold, warm, pygow_rate(shuffle)))
    cold, warm, theirs = map(median, zip(*runs, strict=True))
    yield Row("Set seven cards, cold", cold, "pygow-poker", theirs, 10)
    yield Row("Set seven cards, warm", warm, "pygow-poker", theirs, 10)


def simulate(shuffle: random.Random) -> Iterator[Row]:
    """The default run, whole: shuffling, setting, 42 showdowns a deal and the banking table."""
    for seed, state in enumerate(("cold", "warm")):
        start = time.process_time()
        hands = PILES * main_odds(catalog.game("standard"), seed=seed).deals
        ours = hands / (time.process_time() - start)
        yield Row(f"Simulate, {state}", ours, "pygow-poker", pygow_rate(shuffle), 100)


def measure() -> list[Row]:
    shuffle = random.Random(0)
    # The simulation goes first, while nothing in this process is warm.
    simulated = list(simulate(shuffle))
    return [*rank_five(shuffle), *set_seven(shuffle), *simulated]


def table(rows: Sequence[Row]) -> str:
    lines = [
        "| Work | Hands a second | Rival | Its hands a second | Ratio | Target |",
        "|---|--:|---|--:|--:|---|",
    ]
    for row in rows:
        verdict = "met" if row.ratio >= row.target else "missed"
        lines.append(
            f"| {row.work} | {row.ours:,.0f} | {row.rival} | {row.theirs:,.0f} "
            f"| {row.ratio:.1f}× | {row.target}×, {verdict} |"
        )
    return "\n".join(lines)


def main() -> None:
    try:
        for name in ("eval7", "phevaluator", "pygow-poker"):
            distribution(name)
    except PackageNotFoundError as missing:
        sys.exit(f"{missing.name} is missing: pip install -r benchmarks/requirements.txt")
    print(table(measure()))


if __name__ == "__main__":
    main()
