"""Prices a mistake, by settling the round again as if it had stood."""

from dataclasses import replace

from paigow.deal import place
from paigow.money import dollars
from paigow.payoff import call_outcomes, pay_off
from paigow.piles import Hand
from paigow.record import Record
from paigow.result import Finding, HandResult, Result
from paigow.rules import RuleSet
from paigow.showdown import Outcome, Shown


def _live(record: Record, result: Result) -> list[Hand]:
    by_seat = {hand.seat: hand for hand in record.hands}
    return [by_seat[seat] for seat in result.order if not by_seat[seat].void]


def outcomes_with(
    record: Record, result: Result, rules: RuleSet, instead: dict[int, Shown]
) -> dict[int, Outcome]:
    """The outcomes, had the piles in `instead` played as given there."""
    shown = {due.seat: due.shown for due in (result.bank, *result.hands) if due.shown} | instead
    bank = shown.pop(record.bank.seat)
    return call_outcomes(record, _live(record, result), shown, bank, rules)


def changes(
    record: Record, result: Result, rules: RuleSet, outcomes: dict[int, Outcome]
) -> dict[int, int]:
    """How much more the bets at each seat would net with these outcomes."""
    other = pay_off(record, rules, outcomes)
    seats = [hand.seat for hand in _live(record, result)]
    return {seat: _total(other.hand(seat)) - _total(result.hand(seat)) for seat in seats}


def _total(hand: HandResult) -> int:
    return sum(wager.total_cents for wager in hand.wagers)


def priced(
    finding: Finding, record: Record, result: Result, rules: RuleSet, outcomes: dict[int, Outcome]
) -> Finding:
    """`finding`, with what these outcomes would have cost, and whom."""
    changed = {seat: by for seat, by in changes(record, result, rules, outcomes).items() if by}
    if not changed:
        return replace(finding, message=finding.message + "It changed no result.", cost_cents=0)
    gained = [f"{place(seat)} {dollars(by)}" for seat, by in sorted(changed.items()) if by > 0]
    cost = [f"{place(seat)} {dollars(-by)}" for seat, by in sorted(changed.items()) if by < 0]
    effects = [
        f"{verb} {', '.join(seats)}"
        for verb, seats in (("gained", gained), ("cost", cost))
        if seats
    ]
    most, bank = max(changed, key=lambda seat: abs(changed[seat])), record.bank.seat
    gained_by, lost_by = (most, bank) if changed[most] > 0 else (bank, most)
    return replace(
        finding,
        message=f"{finding.message}Left to stand, it would have {'; '.join(effects)}.",
        cost_cents=sum(map(abs, changed.values())),
        gained_by=gained_by,
        lost_by=lost_by,
    )
