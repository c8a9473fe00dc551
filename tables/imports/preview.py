"""What an upload will settle to, shown before any of it is booked."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from paigow.piles import Hand
from paigow.record import Record
from paigow.result import HandResult, Result
from paigow.rules import RuleSet
from tables.imports.incoming import Action, Incoming
from tables.rounds import booking

ROUNDS_SHOWN = 100


@dataclass(frozen=True)
class PreviewedRound:
    where: str
    record: Record
    rules: RuleSet
    result: Result
    at: datetime
    action: Action
    notes: list[str]

    @property
    def booked(self) -> bool:
        return self.action == Action.SKIP

    @property
    def is_payment(self) -> bool:
        return self.action in (Action.CONFIRM, Action.REPAY)

    @property
    def hands(self) -> list[tuple[Hand, HandResult]]:
        in_order = sorted(self.record.hands, key=lambda hand: hand.seat)
        return list(zip(in_order, self.result.hands, strict=True))


class Preview:
    """A whole file's totals, and its first rounds."""

    def __init__(self) -> None:
        self.slips: list[PreviewedRound] = []
        self.new = self.skipped = self.findings = self.rake_cents = self.house_cents = 0
        self.approvals = self.adjustments = 0
        self._agreed = hashlib.sha256()

    @property
    def shown(self) -> str:
        """What the person who books it has agreed to."""
        return self._agreed.hexdigest()

    @property
    def not_shown(self) -> int:
        return self.new + self.skipped - len(self.slips)

    def add(self, where: str, incoming: Incoming, settled: booking.Settled) -> None:
        record, rules, action = incoming.record, incoming.rules, incoming.action
        result = settled.result
        if len(self.slips) < ROUNDS_SHOWN:
            notes = _notes(incoming, settled)
            self.slips.append(
                PreviewedRound(where, record, rules, result, settled.at, action, notes)
            )
        if action == Action.SKIP:
            self.skipped += 1
            return
        self.new += 1
        self.findings += len(result.findings)
        self.approvals += bool(settled.record.approvals)
        self.adjustments += settled.day != settled.played_on
        if action == Action.BOOK:
            self.rake_cents += result.commission_cents + result.fees_cents
            self.house_cents += result.house_cents
        agreed = (record.id, action.name, rules.digest, result.house_cents, settled.day)
        self._agreed.update(repr(agreed).encode())


def _notes(incoming: Incoming, settled: booking.Settled) -> list[str]:
    rules = incoming.rules
    approved = ("large payout" if a.of == "payout" else a.of for a in settled.record.approvals)
    notes = [f"Booking it records your approval of its {what}." for what in approved]
    if incoming.action == Action.BOOK and rules != incoming.table_rules:
        notes.append(f"Its rules differ from table {settled.table}'s, which will be a finding.")
    won = {bet for bet, meter in settled.result.meters.items() if meter.won_cents}
    if won - incoming.record.stated_meters(rules).keys():
        notes.append("It pays a meter prize, and gives no meter: the starting meter is used.")
    if settled.day != settled.played_on:
        notes.append(
            f"The gaming day {settled.played_on} is closed, "
            f"so it posts as an adjustment on {settled.day}."
        )
    return notes
