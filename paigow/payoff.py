"""The money that a valid record gives, before any audit."""

from dataclasses import replace

from paigow.charges import commission_cents, fee_cents
from paigow.deal import HOUSE, comparison_order, first_position
from paigow.record import Hand, Record
from paigow.result import BankResult, HandResult, Result, SideResult
from paigow.rules import RuleSet
from paigow.showdown import Outcome, Shown, gross_cents, outcome_of, pushes_all, reveal
from paigow.side_settlement import settle_envy, settle_side_bets


def pay_off(record: Record, rules: RuleSet) -> Result:
    first = first_position(record.dice, record.bank.seat, rules) if record.dice else None
    by_seat = {hand.seat: hand for hand in record.hands}
    order = [seat for seat in comparison_order(first, rules) if seat in by_seat]
    live = [by_seat[seat] for seat in order if not (record.void or by_seat[seat].void)]
    side, meter = settle_side_bets(record, live, rules)

    bank = BankResult(seat=record.bank.seat)
    played: dict[int, HandResult] = {}
    if not record.void:
        bank_shown = reveal(record.bank, rules)
        shown = {hand.seat: reveal(hand, rules) for hand in live if hand.held}
        outcomes = call_outcomes(record, live, shown, bank_shown, rules)
        envy = settle_envy(record, live, rules)
        for hand in main_wagers(record, live, outcomes, rules):
            seat = hand.seat
            played[seat] = replace(
                hand, shown=shown.get(seat), side=side[seat], envy_cents=envy[seat]
            )
        bank = replace(_bank(record, live, list(played.values()), rules), shown=bank_shown)

    hands = tuple(played.get(seat) or _void(by_seat[seat]) for seat in sorted(by_seat))
    return Result(record.id, first, bank, hands, tuple(order), meter)


def call_outcomes(
    record: Record, live: list[Hand], shown: dict[int, Shown], bank: Shown, rules: RuleSet
) -> dict[int, Outcome]:
    if pushes_all(record.bank, rules):
        return {hand.seat: "push" for hand in live}
    plays = {seat: pile.plays for seat, pile in shown.items()}
    against = bank.plays or bank.house_way
    return {hand.seat: outcome_of(hand, plays.get(hand.seat), against, rules) for hand in live}


def main_wagers(
    record: Record, live: list[Hand], outcomes: dict[int, Outcome], rules: RuleSet
) -> list[HandResult]:
    """Settles `live` in order, until a limited stake is used up."""
    results, stake_left = [], record.bank.stake_cents
    for hand in live:
        outcome, action = outcomes[hand.seat], hand.wager_cents
        if stake_left == 0:
            outcome, action = "no-action", 0
        elif stake_left is not None and outcome != "push":
            action = min(action, stake_left)
            stake_left -= action
        gross, is_player = gross_cents(outcome, action, rules), hand.seat != HOUSE
        commission, rounding = _commission(gross if is_player else 0, rules)
        results.append(
            HandResult(
                seat=hand.seat,
                outcome=outcome,
                action_cents=action,
                gross_cents=gross,
                commission_cents=commission,
                rounding_cents=rounding,
                fee_cents=fee_cents(rules.fee, hand.wager_cents) if is_player else 0,
            )
        )
    return results


def _bank(record: Record, live: list[Hand], hands: list[HandResult], rules: RuleSet) -> BankResult:
    bank, gross = record.bank, -sum(hand.gross_cents for hand in hands)
    if bank.seat == HOUSE:
        return BankResult(seat=HOUSE, gross_cents=gross)
    # The house takes a co-bank's odd cent, won or lost.
    share = (abs(gross) // 2) * (1 if gross > 0 else -1) if bank.co_bank else gross
    commission, rounding = _commission(share, rules)
    at_risk = bank.stake_cents or sum(hand.wager_cents for hand in live)
    return BankResult(
        seat=bank.seat,
        gross_cents=share,
        house_share_cents=gross - share,
        commission_cents=commission,
        rounding_cents=rounding,
        fee_cents=fee_cents(rules.bank_fee, at_risk),
    )


def _commission(win_cents: int, rules: RuleSet) -> tuple[int, int]:
    due = commission_cents(win_cents, rules.commission, rules.rounding)
    return due, due - commission_cents(win_cents, rules.commission, "cent")


def _void(hand: Hand) -> HandResult:
    returned = {name: SideResult(0, 0) for name in hand.side_cents}
    return HandResult(seat=hand.seat, outcome="void", side=returned)
