"""The pay screen: who is paid or collected from, in the order that the dealer goes."""

from collections import Counter
from typing import NamedTuple

from casino.templatetags.chung import chips
from paigow.deal import HOUSE
from paigow.felt import fees, side_bets
from paigow.felt.state import Felt
from paigow.money import plain
from paigow.payoff import is_waived
from paigow.result import BankResult, Due, HandResult, Result
from tables.live import held_prizes
from tables.tablet.stake_sheet import stake_name, wager_name

# What was collected before the dice, by seat and place behind it.
Fees = dict[tuple[int, int], int]


class Field(NamedTuple):
    """An amount that the dealer can say was paid otherwise."""

    name: str
    label: str
    due: str
    taken_cents: int = 0  # a stake that went into the tray before the deal, and is not in `due`


class PayInstruction(NamedTuple):
    seat: int
    label: str
    outcome: str
    cents: int  # what moves now, from the seat's side
    lines: list[tuple[str, int]]
    notes: list[str]
    fields: list[Field]
    held_cents: int = 0  # a taxable win, which stays in the tray and is not in `cents`
    behind: "tuple[PayInstruction, ...]" = ()  # each has its own owner, and is paid apart
    place: int = 0  # 1 if it is the first of those
    name: str = ""  # of one of those, within its seat

    @property
    def won_cents(self) -> int:
        return self.cents + self.held_cents

    @property
    def verb(self) -> str:
        if not self.cents:
            return "Even"
        if self.seat == HOUSE:
            return "House wins" if self.cents > 0 else "House pays"
        return "Pay" if self.cents > 0 else "Take"

    @property
    def amount(self) -> str:
        return chips(abs(self.cents)) if self.cents else "—"


def pay_instructions(result: Result, felt: Felt) -> list[PayInstruction]:
    is_taxed = any(bet.taxable for hand in result.hands for bet in hand.side.values())
    held: Counter[int] = Counter()
    for (seat, _), cents in (held_prizes.of_round(felt) if is_taxed else {}).items():
        held[seat] += cents
    collected = fees.collected_cents(felt)
    route = [
        _holding(_hand_stop(result.hand(seat), felt, collected), held[seat])
        for seat in result.order
    ]
    return [*route, _banker_stop(result.bank, collected)] if result.bank.seat != HOUSE else route


def with_those_behind(stops: list[PayInstruction]) -> list[PayInstruction]:
    return [each for stop in stops for each in (stop, *stop.behind)]


def holds(stops: list[PayInstruction]) -> bool:
    return any(stop.held_cents for stop in stops)


def _holding(stop: PayInstruction, cents: int) -> PayInstruction:
    if not cents:
        return stop
    lines = [*stop.lines, ("Held", -cents)]
    return stop._replace(cents=stop.cents - cents, lines=lines, held_cents=cents)


def _hand_stop(hand: HandResult, felt: Felt, collected: Fees) -> PayInstruction:
    bets, rules = felt.hands[hand.seat], felt.rules
    fee = collected.get((hand.seat, 0), 0)
    lines, fields = _main(hand, "Wager", fee)
    moved = side_bets.moved_cents(felt, bets)
    notes, cents = [], hand.total_cents + fee - sum(moved.values())
    if hand.gross_cents > 0 and is_waived(bets, rules):
        notes.append("No commission")
    elif hand.gross_cents > 0 and bets.prepaid:
        notes.append("Prepaid")
    if 0 < hand.action_cents < bets.wager_cents:
        notes.append(f"Action on {chips(hand.action_cents)}")
    elif hand.outcome in ("no-action", "void"):
        on_felt = bets.side_cents.keys() - moved.keys() if hand.outcome == "void" else ()
        notes.append("Return the wager and side bet" if on_felt else "Return the wager")
    for name, bet in hand.side.items():
        title, now = rules.bets[name].title, bet.net_cents - moved.get(name, 0)
        taken = bets.side_cents[name] if rules.bets[name].meter else 0
        fields.append(Field(f"side_paid.{name}", title, plain(bet.net_cents + taken), taken))
        if now or name not in moved:
            lines.append((title, now))
            notes += [bet.line] if bet.line else []
        elif not taken:
            notes.append(f"{title} already settled")
    if any(bet.taxable for bet in hand.side.values()):
        notes.insert(0, "Tax form needed")
    if hand.envy_cents:
        lines.append(("Envy", hand.envy_cents))
    if any(rules.bets[name].envy_from_cents for name in hand.side):
        fields.append(Field("envy_paid", "Envy", plain(hand.envy_cents)))
    label = "House" if hand.seat == HOUSE else f"Seat {hand.seat}"
    behind = tuple(
        _behind(due, place, wager_name(bets, place), due.outcome, collected)
        for place, due in enumerate(hand.behind, 1)
    )
    return PayInstruction(
        hand.seat, label, hand.outcome, cents, lines, notes, fields, behind=behind
    )


def _banker_stop(bank: BankResult, collected: Fees) -> PayInstruction:
    share, fee = bank.house_share_cents, collected.get((bank.seat, 0), 0)
    lines, fields = _main(bank, "Half" if share else "Net", fee)
    notes = [f"House {'wins' if share > 0 else 'pays'} {chips(abs(share))}"] if share else []
    backers = tuple(
        _behind(due, place, stake_name(place), "bank", collected)
        for place, due in enumerate(bank.behind, 1)
    )
    label, cents = f"Seat {bank.seat}", bank.total_cents + fee
    return PayInstruction(bank.seat, label, "bank", cents, lines, notes, fields, behind=backers)


def _behind(due: Due, place: int, name: str, outcome: str, collected: Fees) -> PayInstruction:
    fee = collected.get((due.seat, place), 0)
    lines, fields = _main(due, "Net" if outcome == "bank" else "Wager", fee)
    label, cents = f"Seat {due.seat}, {name.lower()}", due.total_cents + fee
    return PayInstruction(
        due.seat, label, outcome, cents, lines, [], fields, place=place, name=name
    )


def _main(due: Due, label: str, collected_cents: int) -> tuple[list[tuple[str, int]], list[Field]]:
    lines = [(label, due.gross_cents)]
    fields = [
        Field("paid", "After commission" if due.commission_cents else label, plain(due.net_cents))
    ]
    if due.commission_cents:
        lines.append(("Comm.", -due.commission_cents))
        fields.append(Field("commission_taken", "Commission", plain(due.commission_cents)))
    if due.fee_cents != collected_cents:
        lines.append(("Fee", collected_cents - due.fee_cents))
    if due.fee_cents:
        fields.append(Field("fee_taken", "Fee", plain(due.fee_cents)))
    return lines, fields
