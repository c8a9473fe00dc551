"""Applies steps to the felt. One check stands behind the tablet, the API and a replay."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from paigow.documents import Document
from paigow.errors import Conflict
from paigow.felt import banking, card_entry, dealing, endings, irregularities, moves, seats
from paigow.felt.evidence import note_readings
from paigow.felt.state import Felt, Opening, Stamp
from paigow.rules import RuleSet

Handler = Callable[[Felt, Any, Stamp], Felt]

UNDOABLE: dict[type[Document], Handler] = {
    moves.TakeSeat: seats.seat,
    moves.SetWager: seats.wager,
    moves.Leave: seats.leave,
    moves.ChangeSeat: seats.change_seat,
    moves.AnswerBankOffer: banking.answer,
    moves.Stake: banking.set_stake,
    moves.Dice: dealing.roll,
    moves.Dragon: dealing.answer_dragon,
    moves.FirstThree: card_entry.first_three,
    moves.Cards: card_entry.cards,
    moves.Read: card_entry.read,
    moves.Declare: card_entry.declare,
    moves.Withdraw: card_entry.withdraw,
}
# Nothing before one of these can be undone either.
FINAL: dict[type[Document], Handler] = {
    moves.ReportIrregularity: irregularities.report,
    moves.Settle: endings.settle,
    moves.Approve: endings.approve_payout,
    moves.Pay: endings.pay,
    moves.FinishOnPaper: endings.finish_on_paper,
}


def begin(round_id: str, opening: Opening, rules: RuleSet) -> Felt:
    return Felt(round_id, opening, rules, opening.seats, opening.rotation, opening.banker)


def apply(felt: Felt, move: Document, stamp: Stamp) -> Felt:
    """The felt after `move`. Raises BadInput, Conflict or NotAllowed."""
    if stamp.readings:
        felt = note_readings(felt, stamp.readings)
    if handler := UNDOABLE.get(type(move)):
        return replace(handler(felt, move, stamp), before=felt, last_move=move)
    if handler := FINAL.get(type(move)):
        return replace(handler(felt, move, stamp), before=None, last_move=None)
    if isinstance(move, moves.Undo):
        if felt.before is None:
            raise Conflict("nothing-to-undo", "There is nothing to undo.")
        return replace(felt.before, evidence=felt.evidence)
    return felt  # a handover changes the dealer, not the felt
