"""The `buy-in` step. It changes nothing on the felt, and counts for whoever sits there."""

from paigow.errors import BadInput, Conflict
from paigow.felt import moves
from paigow.felt.state import Felt
from payouts import buy_ins
from payouts.models import BuyIn
from tables.models import Step

STEP = "buy-in"
# How the visit of someone who bought in before they sat down begins.
WALK_UP = "w"


def book(felt: Felt, move: moves.BuyIn, step: Step, approved_by: str | None) -> None:
    if not 1 <= move.seat <= felt.rules.seats:
        raise BadInput(
            "no-such-seat", f"seat {move.seat}: this table has seats 1 to {felt.rules.seats}"
        )
    if move.walk_up:
        visit, player = f"{WALK_UP}{step.number}", move.player
    elif move.player:
        raise BadInput("bad-field", "player: is only for a walk-up. A seat's player is known")
    elif place := felt.seats.get(move.seat):
        visit, player = place.key, place.player
    else:
        raise Conflict("seat-empty", f"Seat {move.seat} is empty.")
    buy_in = BuyIn(
        id=step.id,
        table=step.table_id,
        at=step.at,
        seat=move.seat,
        visit=visit,
        player=player or "",
        kind=move.kind,
        cents=move.amount_cents,
        by=step.by,
        approved_by=approved_by or "",
    )
    buy_ins.book(buy_in, [step])
