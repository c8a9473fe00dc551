"""Adds to the part of the felt that outlives an undo."""

from dataclasses import replace
from typing import Any, Literal

from paigow.felt.state import Felt, Stamp
from paigow.readings import Reading
from paigow.record import Approval, Irregularity
from paigow.rules import Remedy


def remember(felt: Felt, **changes: Any) -> Felt:
    return replace(felt, evidence=replace(felt.evidence, **changes))


def flag(
    felt: Felt, reason: str, seat: int | None, note: str | None, remedy: Remedy = "play-on"
) -> Felt:
    event = Irregularity(reason=reason, seat=seat, note=note and note[:500], remedy=remedy)
    return remember(felt, flags=(*felt.evidence.flags, event))


def note_readings(felt: Felt, readings: tuple[Reading, ...]) -> Felt:
    """Cards that a camera has read were face up, whether or not the dealer accepts them."""
    read = any(hand.held for reading in readings for hand in reading.hands)
    seen = felt.evidence.cards_seen or read
    return remember(felt, readings=felt.evidence.readings + readings, cards_seen=seen)


def approve(felt: Felt, what: Literal["void", "payout"], stamp: Stamp) -> Felt:
    if stamp.approved_by is None:
        return felt
    approval = Approval(of=what, by=stamp.approved_by, at=stamp.at)
    others = [
        given for given in felt.evidence.approvals if (given.of, given.by) != (what, approval.by)
    ]
    return remember(felt, approvals=(*others, approval))
