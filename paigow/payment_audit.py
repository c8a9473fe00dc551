"""Findings where what really moved differs from what was due."""

from collections.abc import Iterator
from dataclasses import replace

from paigow.deal import HOUSE, place
from paigow.money import dollars
from paigow.piles import Hand, Pile
from paigow.record import Record
from paigow.result import Finding, HandResult, Payment, PaymentErrors, Result
from paigow.rules import RuleSet


def payments(record: Record, result: Result, rules: RuleSet) -> Iterator[Finding]:
    for payment in result.payments(record):
        if any(errors := payment.due.payment_errors(payment.moved)):
            yield from _main_payment(payment, errors, record)
    for hand, due in result.beside(record):
        for name, over in side_bet_errors(hand, due).items():
            label = f"The {name} bet of" if name in due.side else "Envy for"
            expected = due.side[name].net_cents if name in due.side else due.envy_cents
            code = "side-bet-payout" if name in due.side else "envy-payout"
            finding = _payment_finding(
                code, hand.seat, f"{label} {place(hand.seat)}", expected, over
            )
            yield replace(finding, about=name)


def side_bet_errors(hand: Hand, due: HandResult) -> dict[str, int]:
    """What each side bet was overpaid by. Envy goes under the empty name."""
    if not hand.side_paid_cents and hand.envy_paid_cents is None:
        return {}
    over = {name: paid - due.side[name].net_cents for name, paid in hand.side_paid_cents.items()}
    if hand.envy_paid_cents is not None:
        over[""] = hand.envy_paid_cents - due.envy_cents
    return {name: cents for name, cents in over.items() if cents}


def counterparty(record: Record, pile: Pile) -> int | None:
    """Who bears a wrong main-wager payment to `pile`. All chips pass through the house's tray."""
    if pile.seat != HOUSE:
        return HOUSE
    return None if pile is record.bank else record.bank.seat


def _main_payment(payment: Payment, errors: PaymentErrors, record: Record) -> Iterator[Finding]:
    moved, due, behind = payment
    seat = due.seat
    banks, who, about = seat == record.bank.seat, place(seat), ""
    what = "The bank's net" if banks else f"The main wager of {who}"
    if behind:
        who = f"backer {behind}" if banks else f"wager {behind} behind {who}"
        what, about = f"The net of {who}", f"behind-{behind}"
    if errors.payout_cents:
        expected = due.net_cents + errors.commission_cents
        payer = counterparty(record, moved) if isinstance(moved, Pile) else HOUSE
        finding = _payment_finding("payout", seat, what, expected, errors.payout_cents, payer)
        yield replace(finding, about=about)
    for kind, owed, short in (
        ("commission", due.commission_cents, errors.commission_cents),
        ("fee", due.fee_cents, errors.fee_cents),
    ):
        if short:
            finding = _payment_finding(kind, seat, f"The {kind} from {who}", owed, short, sign=-1)
            yield replace(finding, about=about)


def _payment_finding(
    code: str, seat: int, what: str, due: int, over: int, other: int | None = HOUSE, sign: int = 1
) -> Finding:
    """`over` is in the seat's favour; `sign` is -1 for a charge, where that means taking less."""
    gained, lost = (seat, other) if over > 0 else (other, seat)
    message = (
        f"{what} was {dollars(due + sign * over)} where {dollars(due)} was due: "
        f"{'the players' if gained is None else place(gained)} gained {dollars(abs(over))}."
    )
    return Finding(code, seat, message, "What moves must be what is due.", abs(over), gained, lost)
