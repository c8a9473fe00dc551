"""What the house can expect to win from main wagers, whoever banked them."""

from typing import NamedTuple

import numpy as np

from paigow.odds.outcomes import Figures, MainOdds
from paigow.rules import RuleSet


class PlayerBanked(NamedTuple):
    """The action against player banks, summed over some rounds."""

    rounds: int
    hands: int  # the players' own, without the house's
    wagered_cents: int
    co_banked_cents: int  # the part of that which a co-bank took
    house_hand_cents: int  # what the house wagered on its own hand


def house_banked_cents(odds: MainOdds, wagered_cents: int) -> float:
    return wagered_cents * odds.player.edge


def spared_cents(
    rules: RuleSet, odds: MainOdds, waived_cents: int, prepaid_cents: int, *, player_banks: bool
) -> float:
    """The commission that the edge counts, and that waived and prepaid wagers are not charged.

    A wager that is both counts as waived alone.
    """
    player, rate = odds.player, float(rules.commission) / 100
    if player_banks:
        player, rate = against_a_player(rules, odds)
    wins = player.win + player.trips * (rules.trips_pay or 0)
    return wins * rate * (waived_cents + prepaid_cents * rate / (1 + rate))


def against_a_player(rules: RuleSet, odds: MainOdds) -> tuple[Figures, float]:
    """A wager's figures when a player banks, and the rate of its commission."""
    if rules.player_bank_commission is None:
        return odds.player, float(rules.commission) / 100
    rate = float(rules.player_bank_commission) / 100
    if banker := odds.banker:  # who plays without the automatic push
        win, lose = banker.lose, banker.win
        return Figures(win, banker.push, lose, edge=lose - win * (1 - rate)), rate
    return odds.player, rate


def player_banked_cents(rules: RuleSet, odds: MainOdds, play: PlayerBanked) -> float:
    """Commission from both sides, and what the house's own hand and its co-banks win or lose."""
    player, rate = against_a_player(rules, odds)
    commission = rate * (player.win + player.trips * (rules.trips_pay or 0))
    bank_edge = player.edge - commission

    # A banker pays on the round's net, so less for each wager at a fuller table.
    bankers_commission = rate * player.lose
    if odds.banking and play.rounds:
        sizes = [row.hands for row in odds.banking]
        rates = [bank_edge + row.edge for row in odds.banking]
        usual = play.hands / play.rounds + (play.house_hand_cents > 0)
        bankers_commission = float(np.interp(usual, sizes, rates))

    house_half = play.co_banked_cents / 2
    return (
        play.wagered_cents * commission
        + (play.wagered_cents + play.house_hand_cents - house_half) * bankers_commission
        + (house_half - play.house_hand_cents) * bank_edge
    )
