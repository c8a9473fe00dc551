"""What each round of an upload will settle to, shown before any of it is booked."""

from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice

from casino.models import House
from paigow.errors import BadInput
from paigow.record import Hand, Record
from paigow.result import HandResult, Result
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from payouts import days
from tables.imports import importer
from tables.imports.incoming import Action, Examiner
from tables.rounds import booking, round_ids

# An upload holds its tables while it is booked, so it must be short.
MAX_ROUNDS = 300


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


@dataclass(frozen=True)
class Preview:
    slips: list[PreviewedRound]

    @property
    def new(self) -> list[PreviewedRound]:
        return [slip for slip in self.slips if not slip.booked]

    @property
    def shown(self) -> list[tuple[str, str, str, int]]:
        """What the person who books it has agreed to."""
        return [
            (s.record.id, s.action.name, s.rules.digest, s.result.house_cents) for s in self.new
        ]

    @property
    def totals(self) -> dict[str, int]:
        results = [slip.result for slip in self.new if not slip.is_payment]
        return {
            "skipped": len(self.slips) - len(self.new),
            "rake_cents": sum(r.commission_cents + r.fees_cents for r in results),
            "house_cents": sum(r.house_cents for r in results),
            "findings": sum(len(slip.result.findings) for slip in self.new),
        }


def check_upload(source: importer.Source, hidden_round: str | None) -> None:
    """Refuses an upload that only the import_rounds command may book."""
    listed = list(islice(source(), MAX_ROUNDS + 1))
    if len(listed) > MAX_ROUNDS:
        raise BadInput(
            "too-many-rows",
            f"the file is over the limit of {MAX_ROUNDS} rounds: "
            "split it, or use the import_rounds command",
        )
    for where, data in listed:
        # Even a refusal would tell them what the books hold.
        if hidden_round and round_ids.key(str(data.get("id"))) == round_ids.key(hidden_round):
            raise BadInput(
                "round-hidden",
                f"{where}: round {hidden_round} was drawn for your second look, "
                "so leave it out or have another pit boss import the file",
            )
        if data.get("corrections") or data.get("approvals"):
            raise BadInput(
                "signatures-in-upload",
                f"{where}: the round carries other people's signatures, "
                "so only the import_rounds command can book it",
            )


def preview(source: importer.Source, pit_boss: str) -> Preview:
    importer.check(source)
    house, slips = House.get(), []
    for where, incoming in importer.examined(source, Examiner()):
        record, rules = incoming.record, incoming.rules
        result = settle(record, rules)
        table, _, at = booking.table_dealer_and_time(record)
        if needed := approvals_needed(record, result, rules):
            # As it will be booked, or its finding would say that nobody approved it.
            result = settle(record.approved(needed, pit_boss, at), rules)
        notes = [
            f"Booking it records your approval of its {'large payout' if of == 'payout' else of}."
            for of in needed
        ]
        if incoming.action == Action.BOOK and rules != incoming.table_rules:
            notes.append(f"Its rules differ from table {table}'s, which will be a finding.")
        if _meters_won(result) - record.stated_meters(rules).keys():
            notes.append("It pays a meter prize, and gives no meter: the starting meter is used.")
        notes += _late_note(days.gaming_day(at, house), house)
        slips.append(PreviewedRound(where, record, rules, result, at, incoming.action, notes))
    return Preview(slips)


def _meters_won(result: Result) -> set[str]:
    return {bet for bet, meter in result.meters.items() if meter.won_cents}


def _late_note(played_on: date, house: House) -> list[str]:
    day = days.open_day(played_on, house)
    if day == played_on:
        return []
    return [f"The gaming day {played_on} is closed, so it posts as an adjustment on {day}."]
