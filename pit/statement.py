"""A round's money, position by position: what was due beside what was paid."""

from collections.abc import Iterator
from typing import NamedTuple

from paigow.cards import show
from paigow.deal import HOUSE
from paigow.money import dollars
from paigow.record import Hand, Pile, Record
from paigow.result import Due, HandResult, Result
from paigow.rules import RuleSet


class StatementLine(NamedTuple):
    """Both amounts are from the player's side."""

    what: str
    stake_cents: int | None
    note: str
    due_cents: int
    paid_cents: int


class SeatStatement(NamedTuple):
    pile: Pile
    lines: list[StatementLine]

    @property
    def due_cents(self) -> int:
        return sum(line.due_cents for line in self.lines)

    @property
    def paid_cents(self) -> int:
        return sum(line.paid_cents for line in self.lines)


class Statement(NamedTuple):
    accounts: dict[int, SeatStatement]  # by position; the house's own bank has none
    house_due_cents: int
    house_paid_cents: int


def statement(record: Record, result: Result, rules: RuleSet) -> Statement:
    """`record` is one with its corrections applied."""
    accounts = [
        SeatStatement(hand, list(_hand_lines(hand, result.hand(hand.seat), rules)))
        for hand in record.hands
    ]
    if (bank := record.bank).seat != HOUSE:
        note = ""
        if bank.co_bank:
            note = f"half; the house's half is {dollars(result.bank.house_share_cents)}"
        lines = _main_lines("Bank", bank.stake_cents, note, bank, result.bank)
        accounts.append(SeatStatement(bank, list(lines)))
    # A player's overpayment leaves the tray; that of the house's own hand comes into it.
    slipped = sum(
        (account.paid_cents - account.due_cents) * (1 if account.pile.seat == HOUSE else -1)
        for account in accounts
    )
    by_seat = {account.pile.seat: account for account in accounts}
    return Statement(
        dict(sorted(by_seat.items())), result.house_cents, result.house_cents + slipped
    )


def _main_lines(
    what: str, stake: int | None, note: str, pile: Pile, due: Due
) -> Iterator[StatementLine]:
    errors = due.payment_errors(pile)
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
    if 0 < due.action_cents < hand.wager_cents:
        note += f"; {dollars(due.action_cents)} had action"
    yield from _main_lines("Wager", hand.wager_cents, note, hand, due)
    for name, bet in due.side.items():
        note = (bet.line or "no win") if bet.stake_cents else "returned"
        if hand.first_three and rules.bets[name].judged_on == "first-three":
            note += f", on {show(hand.first_three)}"
        note += "; tax form needed" if bet.taxable else ""
        paid = hand.side_paid_cents.get(name, bet.net_cents)
        yield StatementLine(
            rules.bets[name].title, hand.side_cents[name], note, bet.net_cents, paid
        )
    envy = due.envy_cents if hand.envy_paid_cents is None else hand.envy_paid_cents
    if envy or due.envy_cents:
        yield StatementLine("Envy", None, "", due.envy_cents, envy)
