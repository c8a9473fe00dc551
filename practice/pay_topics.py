"""What a dealer can get wrong in paying, how it shows at a live table, and what practises it."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q

from paigow.result import Result
from paigow.rules import RuleSet
from paigow.sidebets import SideBet
from practice import hands


class Topic(NamedTuple):
    say: str  # it is scored under this, as a house-way rule is under its sentence
    findings: Q
    arises_in: Callable[[RuleSet], bool]
    is_tested_by: Callable[[Result, RuleSet], bool]


def side_bets(rules: RuleSet) -> list[SideBet]:
    """Those that can be paid from the cards on the table and a pay table alone."""
    return [bet for bet in rules.side_bets if not bet.meter and bet.judged_on != "first-three"]


def _has_a_copy(result: Result, rules: RuleSet) -> bool:
    banks = hands.playing(result.bank.shown)
    duels = (hands.duels(hands.playing(hand.shown), banks, rules) for hand in result.hands)
    return any("copies" in duel.values() for duel in duels)


def _has_each_outcome(result: Result, rules: RuleSet) -> bool:
    return {hand.outcome for hand in result.hands} >= {"win", "push", "lose"}


def _has_odd_commissions(result: Result, rules: RuleSet) -> bool:
    return sum(hand.gross_cents > 0 and hand.action_cents % 5_00 > 0 for hand in result.hands) >= 2


def _has_side_wins(result: Result, rules: RuleSet) -> bool:
    return sum(bet.net_cents > 0 for hand in result.hands for bet in hand.side.values()) >= 2


TOPICS = (
    Topic(
        "Calling: compare both hands. A copy is no win.",
        Q(kind="outcome"),
        lambda rules: True,
        _has_a_copy,
    ),
    Topic(
        "Paying: pay a win, leave a push and take a loss.",
        Q(code="payout") | Q(code=None, kind="payout"),  # the first release stored no codes
        lambda rules: True,
        _has_each_outcome,
    ),
    Topic(
        "Commission: take it from each win, rounded the house's way.",
        Q(kind="commission"),
        lambda rules: rules.commission > 0,
        _has_odd_commissions,
    ),
    Topic(
        "Side bets: pay the best line that the cards make.",
        Q(code="side-bet-payout"),
        lambda rules: bool(side_bets(rules)),
        _has_side_wins,
    ),
)
