"""Something went wrong: the house's remedy, from playing on to voiding the round."""

from dataclasses import replace

from paigow.errors import BadInput, Conflict, NotAllowed
from paigow.felt import moves
from paigow.felt.dealing import close_bets
from paigow.felt.evidence import approve, flag, remember
from paigow.felt.state import Felt, Stamp, expect
from paigow.rules import Remedy, RuleSet


def remedy_for(reason: moves.Reason, rules: RuleSet) -> Remedy:
    remedy: Remedy = getattr(rules.remedies, reason.replace("-", "_"), "void-round")
    return remedy


def report(felt: Felt, move: moves.ReportIrregularity, stamp: Stamp) -> Felt:
    expect(felt, "bets", "dice", "cards")
    if move.reason == "other" and not move.note:
        raise BadInput("reason-needed", "note: say what happened")
    remedy = _remedy(felt, move)
    if move.cards_seen or move.reason == "exposed-card":
        felt = remember(felt, cards_seen=True)
    felt = flag(felt, move.reason, move.seat, move.note, remedy)
    if remedy == "play-on":
        return felt
    if remedy == "roll-again":
        return _take_back_dice(felt)
    reason = move.note if move.reason == "other" else move.reason.replace("-", " ")
    return _void(felt, move.seat if remedy == "void-hand" else None, reason, stamp)


def _remedy(felt: Felt, move: moves.ReportIrregularity) -> Remedy:
    """The house's remedy, except that no round goes on without its bank or its only hand."""
    remedy = remedy_for(move.reason, felt.rules)
    if move.reason == "other" and move.seat is not None:
        remedy = "void-hand"
    if remedy != "void-hand":
        return remedy
    if move.seat is None:
        raise BadInput("seat-needed", "seat: say whose hand it was")
    if move.seat == felt.bank_seat:
        return "void-round"
    if move.seat not in [hand.seat for hand in felt.live]:
        raise Conflict("no-hand-at-seat", f"Seat {move.seat} has no hand in play.")
    return "void-round" if len(felt.live) == 1 else remedy


def _take_back_dice(felt: Felt) -> Felt:
    if felt.evidence.cards_seen or any(hand.dragon_of for hand in felt.live):
        raise Conflict(
            "cards-are-out",
            "The cards are out, so the dice cannot be rolled again: void the round.",
        )
    offers = tuple(offer for offer in felt.offers if offer.of == "bank")
    return replace(felt, stage="bets" if felt.stage == "bets" else "dice", dice=(), offers=offers)


def _void(felt: Felt, seat: int | None, reason: str | None, stamp: Stamp) -> Felt:
    """Voids one seat's hand or, with no seat, the round."""
    if felt.evidence.cards_seen and not stamp.approved_by:
        raise NotAllowed(
            "approval-needed", "Cards have been seen, so this void needs a pit boss's PIN."
        )
    felt = approve(felt, "void", stamp)
    if seat is not None:
        voided = felt.hands[seat].model_copy(update={"void": reason})
        return replace(felt, hands=felt.hands | {seat: voided})
    return replace(close_bets(felt) if felt.stage == "bets" else felt, stage="void", void=reason)
