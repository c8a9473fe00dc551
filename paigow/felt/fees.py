"""Fees that the dealer collects before the dice, and that so are no part of the payout."""

from paigow.charges import fee_cents
from paigow.deal import HOUSE
from paigow.felt.dealing import close_bets
from paigow.felt.state import Felt
from paigow.payoff import bank_fee_cents
from paigow.record import Record


def collected_cents(felt: Felt) -> dict[tuple[int, int], int]:
    """By seat and place behind it. They go by the bets as they closed, whatever came after."""
    if not felt.rules.fees_before_dice or (felt.rules.banking == "players" and not felt.banker):
        return {}
    closed = close_bets(felt)
    fees = {
        (seat, behind): fee_cents(felt.rules.fee, wager.wager_cents)
        for seat, hand in closed.hands.items()
        for behind, wager in enumerate(hand.wagers)
        if seat != HOUSE and not wager.tip
    }
    if felt.banker:
        record = Record(id=felt.round_id, bank=closed.bank, hands=tuple(closed.hands.values()))
        fees[felt.bank_seat, 0] = bank_fee_cents(record, felt.rules)
    return {place: cents for place, cents in fees.items() if cents}
