"""The money that a valid record gives, before any audit."""

from collections.abc import Iterator

from paigow.charges import commission_cents, fee_cents
from paigow.deal import HOUSE, comparison_order, first_position
from paigow.record import Hand, Record
from paigow.result import BankResult, HandResult, Result, SideResult
from paigow.rules import RuleSet
from paigow.showdown import Outcome, Shown, gross_cents, outcome_of, pushes_all, reveal
from paigow.side_settlement import settle_side_bets


def pay_off(record: Record, rules: RuleSet) -> Result:
    first = first_position(record.dice, record.bank.seat, rules) if record.dice else None
    by_seat = {hand.seat: hand for hand in record.hands}
    order = [seat for seat in comparison_order(first, rules) if seat in by_seat]
    live = [by_seat[seat] for seat in order if not (record.void or by_seat[seat].void)]
    side, meter = settle_side_bets(record, [by_seat[seat] for seat in order], rules)

    bank = BankResult(seat=record.bank.seat)
    played: dict[int, HandResult] = {}
    if not record.void:
        bank_shown = reveal(record.bank, rules)
        shown = {hand.seat: reveal(hand, rules) for hand in live if hand.held}
        outcomes = call_outcomes(record, live, shown, bank_shown, rules)
        for hand, outcome, action in _action(record, live, outcomes):
            seat, gross = hand.seat, gross_cents(outcome, action, rules)
            commission, rounding = _commission(seat, gross, rules)
            played[seat] = HandResult(
                seat=seat,
                shown=shown.get(seat),
                outcome=outcome,
                action_cents=action,
                gross_cents=gross,
                commission_cents=commission,
                rounding_cents=rounding,
                fee_cents=fee_cents(rules.fee, hand.wager_cents) if seat != HOUSE else 0,
                side=side[seat],
                envy_cents=sum(bet.envy_cents for bet in side[seat].values()),
            )
        bank = _bank(record, live, list(played.values()), bank_shown, rules)

    hands = tuple(played.get(seat) or _void(by_seat[seat], side[seat]) for seat in sorted(by_seat))
    return Result(record.id, first, bank, hands, tuple(order), meter)


def call_outcomes(
    record: Record, live: list[Hand], shown: dict[int, Shown], bank: Shown, rules: RuleSet
) -> dict[int, Outcome]:
    if pushes_all(record.bank, rules):
        return {hand.seat: "push" for hand in live}
    plays = {seat: pile.plays for seat, pile in shown.items()}
    against = bank.plays or bank.house_way
    return {hand.seat: outcome_of(hand, plays.get(hand.seat), against, rules) for hand in live}


def main_nets(
    record: Record, live: list[Hand], outcomes: dict[int, Outcome], rules: RuleSet
) -> dict[int, int]:
    """What each seat's main wager would net with these outcomes."""
    nets = {}
    for hand, outcome, action in _action(record, live, outcomes):
        gross = gross_cents(outcome, action, rules)
        nets[hand.seat] = gross - _commission(hand.seat, gross, rules)[0]
    return nets


def _action(
    record: Record, live: list[Hand], outcomes: dict[int, Outcome]
) -> Iterator[tuple[Hand, Outcome, int]]:
    """Each of `live` with its outcome and how much of it plays, as a limited stake is used up."""
    stake_left = record.bank.stake_cents
    for hand in live:
        outcome, action = outcomes[hand.seat], hand.wager_cents
        if stake_left == 0:
            outcome, action = "no-action", 0
        elif stake_left is not None and outcome != "push":
            action = min(action, stake_left)
            stake_left -= action
        yield hand, outcome, action


def _bank(
    record: Record, live: list[Hand], hands: list[HandResult], shown: Shown, rules: RuleSet
) -> BankResult:
    bank, gross = record.bank, -sum(hand.gross_cents for hand in hands)
    if bank.seat == HOUSE:
        return BankResult(seat=HOUSE, shown=shown, gross_cents=gross)
    # The house takes a co-bank's odd cent, won or lost.
    share = (abs(gross) // 2) * (1 if gross > 0 else -1) if bank.co_bank else gross
    commission, rounding = _commission(bank.seat, share, rules)
    at_risk = bank.stake_cents or sum(hand.wager_cents for hand in live)
    return BankResult(
        seat=bank.seat,
        shown=shown,
        gross_cents=share,
        house_share_cents=gross - share,
        commission_cents=commission,
        rounding_cents=rounding,
        fee_cents=fee_cents(rules.bank_fee, at_risk),
    )


def _commission(seat: int, win_cents: int, rules: RuleSet) -> tuple[int, int]:
    """What is due, and the part of it that rounding to quarters added."""
    if seat == HOUSE or win_cents <= 0:
        return 0, 0
    due = commission_cents(win_cents, rules.commission, rules.rounding)
    return due, due - commission_cents(win_cents, rules.commission, "cent")


def _void(hand: Hand, standing: dict[str, SideResult]) -> HandResult:
    returned = {name: SideResult(0, 0) for name in hand.side_cents}
    return HandResult(seat=hand.seat, outcome="void", side=returned | standing)
