"""The audit: small checks, each of which sets what was done beside what was due."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Final

from paigow import what_if
from paigow.cards import show
from paigow.deal import HOUSE
from paigow.limit_audit import limits
from paigow.money import dollars
from paigow.payment_audit import payments
from paigow.reading_audit import overruled
from paigow.record import Record
from paigow.result import Finding, HandResult, Result
from paigow.rules import RuleSet
from paigow.seat_audit import seats_held
from paigow.setting import Setting

Findings = Iterator[Finding]

# The kinds that come from what really moved, and so are known only once payment is confirmed.
PAYMENT_KINDS: Final = frozenset({"payout", "commission", "fee"})


def audit(record: Record, result: Result, rules: RuleSet) -> tuple[Finding, ...]:
    found = [finding for check in CHECKS for finding in check(record, result, rules)]
    return tuple(sorted(found, key=lambda finding: finding.seat))


def mis_sets(record: Record, result: Result, rules: RuleSet) -> Findings:
    for due in (result.bank, *result.hands):
        shown = due.shown
        if not (shown and shown.attempt and shown.fault == "house-way"):
            continue
        message = (
            f"{_subject(due.seat)} was set {_split(shown.attempt)}; "
            f"the house way is {_split(shown.house_way)}. "
        )
        finding = Finding("house-way", due.seat, message, shown.house_way.rule)
        against = result.hands if due is result.bank else ()
        if rules.setter.is_foul(shown.attempt.low, shown.attempt.high):
            yield replace(
                finding, message=message + "That was a foul, and was reset.", cost_cents=0
            )
        elif any(_only_declared(hand, record) for hand in against):
            unknown = "The cost is unknown: some outcomes were declared without their cards."
            yield replace(finding, message=message + unknown)
        else:
            stood = {due.seat: shown._replace(plays=shown.attempt)}
            outcomes = what_if.outcomes_with(record, result, rules, stood)
            yield what_if.priced(finding, record, result, rules, outcomes)


def fouls(record: Record, result: Result, rules: RuleSet) -> Findings:
    for due in (result.bank, *result.hands):
        shown = due.shown
        if not (shown and shown.attempt and shown.fault == "foul"):
            continue
        message = f"{_subject(due.seat)} was fouled, set {_split(shown.attempt)}. "
        rule = "The high hand must outrank the low hand, with the right number of cards in each."
        if shown.plays:
            message += f"It was reset the house way, {_split(shown.plays)}."
            yield Finding("foul", due.seat, message, rule, 0)
            continue
        instead = {due.seat: shown._replace(plays=shown.house_way)}
        reset = what_if.outcomes_with(record, result, rules, instead)
        cost = what_if.changes(record, result, rules, reset)[due.seat]
        if cost > 0:
            message += f"It cost the player {dollars(cost)} against setting it the house way."
            yield Finding("foul", due.seat, message, rule, cost, record.bank.seat, due.seat)
        else:
            yield Finding(
                "foul", due.seat, message + "The house way would have done no better.", rule, 0
            )


def wrong_calls(record: Record, result: Result, rules: RuleSet) -> Findings:
    for hand, due in result.beside(record):
        if hand.declared is None or hand.declared == "surrender" or not due.shown:
            continue
        outcomes = what_if.outcomes_with(record, result, rules, {})
        right = outcomes[hand.seat]
        if hand.declared != ("win" if right == "trips" else right):
            message = f"{_subject(hand.seat)} was called {hand.declared}; its cards give {right}. "
            finding = Finding("outcome", hand.seat, message, "The cards decide the outcome.")
            yield what_if.priced(
                finding, record, result, rules, outcomes | {hand.seat: hand.declared}
            )


def voids(record: Record, result: Result, rules: RuleSet) -> Findings:
    if not cards_were_seen(record):
        return
    rule = "A void after cards were seen needs a pit boss."
    by = [approval.by for approval in record.approvals if approval.of == "void"]
    signed = f"Approved by {by[-1]}." if by else "No approval is on record."
    voided = (
        [(record.bank.seat, "The round", record.void, record.hands)]
        if record.void
        else [
            (hand.seat, _subject(hand.seat), hand.void, (hand,))
            for hand in record.hands
            if hand.void
        ]
    )
    for seat, what, reason, hands in voided:
        returned = sum(hand.wagered_cents + sum(hand.side_cents.values()) for hand in hands)
        returned -= sum(bet.stake_cents for h in hands for bet in result.hand(h.seat).side.values())
        message = (
            f"{what} was voided after cards were seen ({reason}), returning {dollars(returned)} "
            f"in bets whose result is unknown. {signed}"
        )
        yield Finding("void" if record.void else "void-hand", seat, message, rule, returned)


def cards_were_seen(record: Record) -> bool:
    shown = any(hand.held or hand.declared or hand.first_three for hand in record.hands)
    return record.cards_seen or shown or bool(record.bank.held)


def irregularities(record: Record, result: Result, rules: RuleSet) -> Findings:
    for event in record.irregularities:
        if event.remedy == "play-on":
            reason = event.reason.replace("-", " ").capitalize()
            message = f"{reason}: {event.note}" if event.note else f"{reason}; play went on."
            seat = record.bank.seat if event.seat is None else event.seat
            yield Finding("irregularity", seat, message, about=event.reason)


CHECKS: Final[tuple[Callable[[Record, Result, RuleSet], Findings], ...]] = (
    mis_sets,
    fouls,
    wrong_calls,
    overruled,
    payments,
    limits,
    seats_held,
    voids,
    irregularities,
)


def _subject(seat: int) -> str:
    return "The dealer's hand" if seat == HOUSE else f"Seat {seat}'s hand"


def _split(setting: Setting) -> str:
    return f"{show(setting.low)} / {show(setting.high)}"


def _only_declared(due: HandResult, record: Record) -> bool:
    surrendered = any(h.seat == due.seat and h.declared == "surrender" for h in record.hands)
    return due.shown is None and due.outcome != "void" and not surrendered
