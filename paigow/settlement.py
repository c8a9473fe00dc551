"""The one settlement function. The tablet, the API, imports, re-audits and practice all call it."""

from dataclasses import replace

from paigow.audit import audit, cards_were_seen
from paigow.checks import check_record
from paigow.errors import BadInput
from paigow.money import MAX_CENTS, dollars
from paigow.payoff import pay_off
from paigow.record import Approvable, Record
from paigow.result import Result
from paigow.rules import RuleSet


def settle(record: Record, rules: RuleSet | None = None) -> Result:
    """What is due on `record` after its corrections, with findings. Raises BadInput.

    Without `rules`, it is settled by the rules that the record itself names.
    """
    rules = rules or record.resolve_rules()
    record = record.corrected()
    check_record(record, rules)
    result = pay_off(record, rules)
    findings = audit(record, result, rules)
    return replace(result, findings=findings) if findings else result


def approvals_needed(record: Record, result: Result, rules: RuleSet) -> list[Approvable]:
    """What a pit boss has yet to approve in this round."""
    needed: list[Approvable] = []
    if (record.void or any(hand.void for hand in record.hands)) and cards_were_seen(record):
        needed.append("void")
    payouts = [hand.won_cents for hand in result.hands if hand.seat]
    payouts += [due.net_cents for due in result.dues if due.seat]
    # What was really paid counts too, or "paid something else" would get round the approval.
    payouts += [
        sum(
            max(cents or 0, 0)
            for cents in (moved.paid_cents, moved.envy_paid_cents, *moved.side_paid_cents.values())
        )
        for moved, due, _ in result.payments(record)
        if due.seat
    ]
    if max(payouts, default=0) >= rules.large_payout_cents:
        needed.append("payout")
    given = {approval.of for approval in record.approvals}
    return [kind for kind in needed if kind not in given]


def check_bookable(result: Result) -> None:
    """The books could not read back an amount over the limit."""
    amounts = [result.house_cents, *(hand.won_cents for hand in result.hands)]
    amounts += [due.gross_cents for due in result.dues]
    amounts += [result.commission_cents, result.fees_cents]
    amounts += [meter.after_cents for meter in result.meters.values()]
    if (most := max(map(abs, amounts))) > MAX_CENTS:
        raise BadInput(
            "amount-too-large",
            f"it would move {dollars(most)}, over the limit of {dollars(MAX_CENTS)}",
        )
