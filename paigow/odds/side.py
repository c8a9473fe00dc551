"""Side bets: what each line returns, and what envy, a cap and the meter do to the edge."""

import threading
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, sqrt
from typing import NamedTuple

from paigow import money
from paigow.documents import Json
from paigow.odds.deals import Deal, deals
from paigow.rules import RuleSet
from paigow.setting import Setter
from paigow.sidebets import PayLine, SideBet

# Pages that ask together wait for one count, where each would slow the others with its own.
_COUNTING = threading.Lock()


@dataclass(frozen=True, slots=True)
class LineOdds:
    line: PayLine | None  # None is every hand that loses
    count: int
    probability: float
    returns: float  # its part of the player's expected net, as a share of the stake

    def to_json(self) -> Json:
        return {
            "name": self.line.name if self.line else "Loses",
            "count": self.count,
            "probability": self.probability,
            "return": self.returns,
        }


@dataclass(frozen=True, slots=True)
class CapOdds:
    cap_cents: int
    bites_over_cents: int  # the largest stake that every line pays in full
    edge_at_max: float


@dataclass(frozen=True, slots=True)
class MeterOdds:
    break_even_cents: int | None  # None if no meter is large enough
    long_run_edge: float  # counting all that goes into the meter as paid out, as in time it is
    seeding: float  # what restarting the meter has taken off that edge


@dataclass(frozen=True, slots=True)
class SideOdds:
    """Edges are the house's, as shares of the stake."""

    bet: SideBet
    lines: tuple[LineOdds, ...]
    hands: int  # what the counts are out of; they add up to more if two lines can pay at once
    edge: float  # at the least stake and the starting meter, before envy and caps
    error: float  # the standard error; 0 where the count is exact
    envy_cents: float  # what each other player's hand is worth to a bet that earns envy
    cap: CapOdds | None
    meter: MeterOdds | None

    @property
    def hit_rate(self) -> float:
        return 1 - self.lines[-1].probability

    @property
    def long_run_edge(self) -> float:
        return self.meter.long_run_edge if self.meter else self.edge

    def edge_with_envy(self, others: int) -> float:
        """For the smallest bet that earns envy, which gains most from it."""
        stake = max(self.bet.envy_from_cents or 0, self.bet.min_cents)
        return self.edge - others * self.envy_cents / stake

    def to_json(self) -> Json:
        extras: Json = {}
        if self.envy_cents:
            extras["envy_per_player"] = self.envy_cents / 100
        if self.cap:
            extras["cap"] = {
                "amount": money.plain(self.cap.cap_cents),
                "bites_over": money.plain(self.cap.bites_over_cents),
                "edge_at_max": self.cap.edge_at_max,
            }
        if self.meter:
            even = self.meter.break_even_cents
            extras["break_even_meter"] = None if even is None else money.plain(even)
            extras["long_run_edge"] = self.meter.long_run_edge
        return {
            "edge": self.edge,
            "error": self.error,
            "hands": self.hands,
            "lines": [line.to_json() for line in self.lines],
            **extras,
        }


def side_odds(rules: RuleSet) -> dict[str, SideOdds]:
    """Every side bet of a game. The first call takes a few seconds, and later ones none."""
    with _COUNTING:
        return {
            bet.name: _side_odds(bet, rules.cards, rules.decks, rules.setter, rules.side_cap_cents)
            for bet in rules.side_bets
        }


class _Table(NamedTuple):
    """A bet, and the deals that it can tell apart."""

    bet: SideBet
    setter: Setter
    dealt: list[Deal]

    @property
    def hands(self) -> int:
        return sum(deal.ways for deal in self.dealt)

    def paid_on(self, stake: int, meter: int) -> Counter[tuple[PayLine, ...]]:
        """How many deals are paid on just these lines."""
        counts: Counter[tuple[PayLine, ...]] = Counter()
        for hand, bank, ways in self.dealt:
            counts[self.bet.paying_lines(self.setter, hand, bank, stake, meter)] += ways
        return counts


@lru_cache(maxsize=256)
def _side_odds(
    bet: SideBet, cards: int, decks: int, setter: Setter, round_cap_cents: int | None
) -> SideOdds:
    dealt, exact = deals(bet, cards, decks, setter)
    table = _Table(bet, setter, dealt)
    stake, meter = bet.min_cents, bet.meter.seed_cents if bet.meter else 0
    lines = _lines(table, stake, meter)
    edge, paid = _edge(lines), table.paid_on(stake, meter)
    square = sum(n * (bet.net_cents(on, stake, meter) / stake) ** 2 for on, n in paid.items())
    error = 0 if exact else sqrt(max(square / table.hands - edge**2, 0) / table.hands)
    envy = sum(odds.probability * odds.line.envy_cents for odds in lines if odds.line)
    caps = [c for c in (bet.cap_cents, bet.round_cap_cents, round_cap_cents) if c and not bet.meter]
    cap = _cap(table, min(caps)) if caps else None
    return SideOdds(bet, lines, table.hands, edge, error, envy, cap, _meter(table, lines))


def _lines(table: _Table, stake: int, meter: int, cap: int | None = None) -> tuple[LineOdds, ...]:
    uncapped, total = table.bet.model_copy(update={"cap_cents": None}), table.hands
    counts: Counter[PayLine | None] = Counter()
    nets: Counter[PayLine | None] = Counter()
    for lines, ways in table.paid_on(stake, meter).items():
        so_far = 0
        # Where several lines pay, each is credited with what it adds to those before it.
        for number, line in enumerate(lines or (None,), 1):
            net = uncapped.net_cents(lines[:number], stake, meter)
            net = min(net, cap or net)
            counts[line] += ways
            nets[line] += ways * (net - so_far)
            so_far = net
    return tuple(
        LineOdds(line, counts[line], counts[line] / total, nets[line] / (total * stake))
        for line in (*table.bet.lines, None)
    )


def _edge(lines: tuple[LineOdds, ...]) -> float:
    return -sum(line.returns for line in lines)


def _cap(table: _Table, cap: int) -> CapOdds:
    """A cap on the round is taken as it falls on a lone winner."""
    bet, best = table.bet, Counter[str | None]()
    for line in bet.lines:
        best[line.group] = max(best[line.group], ceil((line.pays or 0) / line.to))
    whole = min(cap // best.total(), bet.max_cents) if best.total() else bet.max_cents
    return CapOdds(cap, whole, _edge(_lines(table, bet.max_cents, 0, cap)))


def _meter(table: _Table, lines: tuple[LineOdds, ...]) -> MeterOdds | None:
    bet = table.bet
    if bet.meter is None:
        return None
    stake, meters = bet.min_cents, range(1, money.MAX_CENTS)
    # A search, since a growing meter can change which line pays a hand best.
    place = bisect_left(meters, True, key=lambda at: _edge(_lines(table, stake, at)) <= 0)
    # The meter pays its own prizes. The house pays into it, and restarts it once it is emptied.
    shares = [(o.probability, o.line.meter_percent or 0) for o in lines if o.line]
    seed = bet.meter.seed_cents / stake
    from_meter = sum(chance * percent / 100 * seed for chance, percent in shares)
    seeding = sum(chance * seed for chance, percent in shares if percent == 100)
    kept = _edge(lines) + from_meter - bet.meter.percent / 100 - seeding
    return MeterOdds(meters[place] if place < len(meters) else None, kept, seeding)
