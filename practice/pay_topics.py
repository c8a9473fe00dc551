"""What a dealer can get wrong in paying, how it shows at a live table, and what practises it."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q

from paigow.result import Result
from paigow.rules import RuleSet
from paigow.sidebets import SideBet
from practice import hands


class Topic(NamedTuple):
    code: str  # it is stored and scored under this
    say: str
    findings: Q
    arises_in: Callable[[RuleSet], bool]
    is_tested_by: Callable[[Result, RuleSet], bool]


def side_bets(rules: RuleSet) -> list[SideBet]:
    """Those that can be paid from the cards on the table and a pay table alone."""
    return [bet for bet in rules.side_bets if not bet.meter and bet.judged_on != "first-three"]


def waiving_bet(rules: RuleSet) -> SideBet | None:
    waiver = rules.commission_waived_by
    return next((bet for bet in side_bets(rules) if waiver and bet.name == waiver.bet), None)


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


def _has_a_prepaid_win(result: Result, rules: RuleSet) -> bool:
    return any(hand.prepaid and hand.commission_cents for hand in result.hands)


def _has_a_waived_win(result: Result, rules: RuleSet) -> bool:
    return any(hand.waived_cents for hand in result.hands) and result.commission_cents > 0


def _has_a_win_behind(result: Result, rules: RuleSet) -> bool:
    return any(wager.gross_cents > 0 for hand in result.hands for wager in hand.behind)


def _runs_out(result: Result, rules: RuleSet) -> bool:
    return any(hand.outcome == "no-action" for hand in result.hands)


# A finding does not say whether these were its cause, so they are weighed by drills alone.
_NO_FINDINGS = Q(pk__in=())

TOPICS = (
    Topic(
        "calling",
        "Calling: compare both hands. A copy is no win.",
        Q(kind="outcome"),
        lambda rules: True,
        _has_a_copy,
    ),
    Topic(
        "paying",
        "Paying: pay a win, leave a push and take a loss.",
        Q(code="payout") | Q(code=None, kind="payout"),  # the first release stored no codes
        lambda rules: True,
        _has_each_outcome,
    ),
    Topic(
        "commission",
        "Commission: take it from each win, rounded the house's way.",
        Q(kind="commission"),
        lambda rules: rules.commission > 0,
        _has_odd_commissions,
    ),
    Topic(
        "side-bets",
        "Side bets: pay the best line that the cards make.",
        Q(code="side-bet-payout"),
        lambda rules: bool(side_bets(rules)),
        _has_side_wins,
    ),
    Topic(
        "prepaid-commission",
        "Prepaid commission: the wager includes it, so $105 wins $100 at 5%.",
        _NO_FINDINGS,
        lambda rules: rules.prepay and rules.commission > 0,
        _has_a_prepaid_win,
    ),
    Topic(
        "waived-commission",
        "Waived commission: take none from a hand whose side bet frees it.",
        _NO_FINDINGS,
        lambda rules: rules.commission > 0 and waiving_bet(rules) is not None,
        _has_a_waived_win,
    ),
    Topic(
        "wagers-behind",
        "Wagers behind: pay each one apart, as its seat's hand goes.",
        _NO_FINDINGS,
        lambda rules: rules.backline > 0,
        _has_a_win_behind,
    ),
    Topic(
        "stakes",
        "Stakes: pay and take in order, only as far as the bank's money goes.",
        _NO_FINDINGS,
        lambda rules: rules.banking == "players",
        _runs_out,
    ),
)
