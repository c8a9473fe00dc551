"""A round's money, position by position: what was due beside what was paid."""

from collections.abc import Iterator
from typing import NamedTuple

from paigow.cards import show
from paigow.deal import HOUSE
from paigow.money import dollars
from paigow.piles import Bank, Hand, Moved, WagerBehind
from paigow.record import Record
from paigow.result import BankResult, Due, HandResult, Result, WagerResult
from paigow.rules import RuleSet


class StatementLine(NamedTuple):
    """Both amounts are from the player's side."""

    what: str
    stake_cents: int | None
    note: str
    due_cents: int
    paid_cents: int


class SeatStatement(NamedTuple):
    """One owner's money: a seat's own, or that of a wager or a backer behind it."""

    seat: int
    lines: list[StatementLine]
    behind: int = 0
    whose: str = ""  # if it is behind

    @property
    def due_cents(self) -> int:
        return sum(line.due_cents for line in self.lines)

    @property
    def paid_cents(self) -> int:
        return sum(line.paid_cents for line in self.lines)


class Statement(NamedTuple):
    # By position and place behind it. The house's own bank has none.
    accounts: dict[tuple[int, int], SeatStatement]
    house_due_cents: int
    house_paid_cents: int


def statement(record: Record, result: Result, rules: RuleSet) -> Statement:
    """`record` is one with its corrections applied."""
    accounts = [
        account for hand, due in result.beside(record) for account in _on_hand(hand, due, rules)
    ]
    if record.bank.seat != HOUSE:
        accounts += _in_bank(record.bank, result.bank)
    # A player's overpayment leaves the tray; that of the house's own hand comes into it.
    slipped = sum(
        (account.paid_cents - account.due_cents) * (1 if account.seat == HOUSE else -1)
        for account in accounts
    )
    by_seat = {(account.seat, account.behind): account for account in accounts}
    return Statement(
        dict(sorted(by_seat.items())), result.house_cents, result.house_cents + slipped
    )


def _in_bank(bank: Bank, due: BankResult) -> Iterator[SeatStatement]:
    note = "with the side bets" if due.banks_side_bets else ""
    if bank.co_bank:
        note = f"half; the house's half is {dollars(due.house_share_cents)}"
    yield SeatStatement(bank.seat, list(_main_lines("Bank", bank.stake_cents, note, bank, due)))
    for behind, (backer, its_due) in enumerate(zip(bank.behind, due.behind, strict=True), 1):
        lines = _main_lines("Stake", backer.stake_cents, backer.player or "", backer, its_due)
        yield SeatStatement(bank.seat, list(lines), behind, f"backer {behind}")


def _on_hand(hand: Hand, due: HandResult, rules: RuleSet) -> Iterator[SeatStatement]:
    yield SeatStatement(hand.seat, list(_hand_lines(hand, due, rules)))
    for behind, (wager, its_due) in enumerate(zip(hand.behind, due.behind, strict=True), 1):
        note = its_due.outcome.replace("-", " ") + _remarks(wager, its_due)
        note += f"; {wager.player}" if wager.player else ""
        lines = _main_lines("Wager", wager.wager_cents, note, wager, its_due)
        whose = "for the dealer" if wager.tip else f"behind {behind}"
        yield SeatStatement(hand.seat, list(lines), behind, whose)


def _remarks(wager: Hand | WagerBehind, due: WagerResult) -> str:
    remarks = {
        f"{dollars(due.action_cents)} had action": 0 < due.action_cents < wager.wager_cents,
        "prepaid": wager.prepaid,
        f"{dollars(due.waived_cents)} of commission waived": bool(due.waived_cents),
    }
    return "".join(f"; {remark}" for remark, applies in remarks.items() if applies)


def _main_lines(
    what: str, stake: int | None, note: str, moved: Moved, due: Due
) -> Iterator[StatementLine]:
    errors = due.payment_errors(moved)
    yield StatementLine(what, stake, note, due.gross_cents, due.gross_cents + errors.payout_cents)
    for charge, cents, short in (
        ("Commission", due.commission_cents, errors.commission_cents),
        ("Fee", due.fee_cents, errors.fee_cents),
    ):
        if cents or short:
            yield StatementLine(charge, None, "", -cents, short - cents)


def _hand_lines(hand: Hand, due: HandResult, rules: RuleSet) -> Iterator[StatementLine]:
    void = due.outcome == "void"
    if void:
        note = f"void: {hand.void}" if hand.void else "void"
    elif hand.declared == "surrender":
        note = "surrendered"
    else:
        note = f"{due.outcome.replace('-', ' ')}, {'computed' if due.shown else 'declared'}"
    yield from _main_lines("Wager", hand.wager_cents, note + _remarks(hand, due), hand, due)
    for name, bet in due.side.items():
        note = (bet.line or "no win") if bet.stake_cents else "returned"
        if hand.first_three and rules.bets[name].judged_on == "first-three":
            note += f", on {show(hand.first_three)}"
        note += f"; the stakes had no money for {dollars(bet.unmet_cents)}" * bool(bet.unmet_cents)
        note += "; tax form needed" if bet.taxable else ""
        paid = hand.side_paid_cents.get(name, bet.net_cents)
        yield StatementLine(
            rules.bets[name].title, hand.side_cents[name], note, bet.net_cents, paid
        )
    envy = due.envy_cents if hand.envy_paid_cents is None else hand.envy_paid_cents
    if envy or due.envy_cents:
        yield StatementLine("Envy", None, "", due.envy_cents, envy)
