"""Finds a dealer who overruled a camera that was sure, where that changed the money."""

from collections.abc import Iterator

from paigow.cards import show
from paigow.deal import HOUSE, place
from paigow.money import dollars
from paigow.payoff import pay_off
from paigow.piles import Bank, Hand
from paigow.readings import ReadPile, as_read
from paigow.record import Record
from paigow.result import Finding, Result
from paigow.rules import RuleSet

RULE = "A card that the camera is sure of is entered as it was read."


def overruled(record: Record, result: Result, rules: RuleSet) -> Iterator[Finding]:
    """One finding for the round, since two changes may move money that neither would alone."""
    if record.void or not record.readings:
        return
    piles = {pile.seat: pile for pile in record.piles}
    said = {
        read.seat: _words(read, piles[read.seat])
        for read in record.readings
        if read.seat in piles and _is_overruled(read, piles[read.seat], rules)
    }
    if not said:
        return
    piles |= {
        read.seat: _as_read(read, piles[read.seat], rules)
        for read in record.readings
        if read.seat in said
    }
    bank = piles.pop(record.bank.seat)
    other = pay_off(record.model_copy(update={"bank": bank, "hands": tuple(piles.values())}), rules)
    gains = {seat: _total(result, seat) - _total(other, seat) for seat in sorted(piles)}
    if not (gains := {seat: cents for seat, cents in gains.items() if cents}):
        return
    effects = ", ".join(
        f"{'gained' if cents > 0 else 'cost'} {place(seat)} {dollars(abs(cents))}"
        for seat, cents in gains.items()
    )
    most = max(gains, key=lambda seat: abs(gains[seat]))
    gained_by, lost_by = (most, bank.seat) if gains[most] > 0 else (bank.seat, most)
    yield Finding(
        "camera",
        most if most in said else min(said),
        f"{' '.join(said.values())} That {effects}.",
        RULE,
        sum(map(abs, gains.values())),
        gained_by,
        lost_by,
    )


def _is_overruled(read: ReadPile, pile: Bank | Hand, rules: RuleSet) -> bool:
    if isinstance(pile, Hand) and pile.void:
        return False
    # A call in place of a hand that was read whole overrules it too.
    return bool(read.changed) if pile.held else len(read.held) == rules.cards


def _as_read(read: ReadPile, pile: Bank | Hand, rules: RuleSet) -> Bank | Hand:
    low, high = as_read(read, pile, rules)
    uncalled = {} if pile.held else {"declared": None}
    return pile.model_copy(update={"low": low, "high": high, "cards": None} | uncalled)


def _words(read: ReadPile, pile: Bank | Hand) -> str:
    whose = "the dealer's hand" if pile.seat == HOUSE else f"seat {pile.seat}"
    if isinstance(pile, Hand) and not pile.held:
        done = f"called {pile.declared}"
    elif pile.cards:
        done = f"entered {show(pile.cards)}"
    else:
        done = f"entered {show(pile.low or ())} / {show(pile.high or ())}"
    sure = f"{show(read.low) or 'nothing'} / {show(read.high) or 'nothing'}"
    return f"The camera read {whose} as {sure}, and the dealer {done}."


def _total(result: Result, seat: int) -> int:
    return sum(wager.total_cents for wager in result.hand(seat).wagers)
