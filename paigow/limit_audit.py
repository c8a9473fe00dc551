"""Findings for bets outside their limits. Such a bet was accepted, so it stands in full."""

from collections.abc import Iterator
from dataclasses import replace

from paigow.deal import HOUSE, dragon_limits, place
from paigow.money import dollars
from paigow.piles import Hand, WagerBehind
from paigow.record import Record
from paigow.result import Finding, HandResult, Result
from paigow.rules import RuleSet
from paigow.table_limits import Limits, in_force


def limits(record: Record, result: Result, rules: RuleSet) -> Iterator[Finding]:
    for hand, due in result.beside(record):
        if due.outcome != "void" and hand.seat != HOUSE:
            yield from _main_wagers(record, hand, due, rules)
            yield from _side_bets(record, hand, due, rules)


def wager_limits(
    wager: Hand | WagerBehind, bank_seat: int, rules: RuleSet, table: Limits
) -> tuple[int, int]:
    """A tip has no minimum, and prepaid commission may stand on top of the maximum."""
    most = table.max_cents
    if wager.prepaid:
        most += int(most * rules.commission_under(bank_seat) / 100)
    least = table.least_cents(wager.seat) if isinstance(wager, Hand) else table.min_cents
    return 1 if wager.tip else least, most


def _main_wagers(record: Record, hand: Hand, due: HandResult, rules: RuleSet) -> Iterator[Finding]:
    table = in_force(record.limits, rules)
    for behind, (wager, paid) in enumerate(zip(hand.wagers, due.wagers, strict=True)):
        least, most = wager_limits(wager, record.bank.seat, rules, table)
        if hand.dragon_of is not None and not behind:
            owner = next(other for other in record.hands if other.seat == hand.dragon_of)
            least, most = dragon_limits(owner.wager_cents, table.least_cents(owner.seat), rules)
        if not least <= wager.wager_cents <= most:
            what = "tip" if wager.tip else "wager behind" if behind else "wager"
            finding = _over_limit(
                hand, what, wager.wager_cents, least, most, paid.gross_cents, record.bank.seat
            )
            yield replace(finding, about=f"behind-{behind}" if behind else "")


def _side_bets(record: Record, hand: Hand, due: HandResult, rules: RuleSet) -> Iterator[Finding]:
    payer = record.bank.seat if rules.banking == "players" else HOUSE
    for name, stake in hand.side_cents.items():
        bet = rules.bets[name]
        if not bet.allows(stake):
            net = due.side[name].net_cents
            finding = _over_limit(
                hand, f"{name} bet", stake, bet.min_cents, bet.max_cents, net, payer
            )
            steps = (
                f" Over {dollars(bet.step_cents)} it goes in steps of that."
                if bet.step_cents
                else ""
            )
            yield replace(finding, code="side-bet-limit", about=name, rule=finding.rule + steps)


def _over_limit(
    hand: Hand, what: str, stake: int, least: int, most: int, net: int, payer: int
) -> Finding:
    # What the part of the bet above the limit won or lost.
    cost = abs(net) * max(stake - most, 0) // stake
    message = (
        f"Seat {hand.seat}'s {what} of {dollars(stake)} was outside the limits, and stood in full."
    )
    rule = f"This {what} must be {dollars(least)} to {dollars(most)}."
    if not cost:
        return Finding("limit", hand.seat, message, rule, 0)
    gained, lost = (hand.seat, payer) if net > 0 else (payer, hand.seat)
    message += f" The excess gained {place(gained)} {dollars(cost)}."
    return Finding("limit", hand.seat, message, rule, cost, gained, lost)
