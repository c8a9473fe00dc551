"""A taxable win that the dealer leaves in the tray, until the pit has done its paperwork."""

from paigow.felt import side_bets
from paigow.felt.state import Felt
from payouts import prizes
from payouts.models import Booking, TaxFlag
from payouts.prizes import Held
from tables.models import Step, Table


def of_round(felt: Felt) -> Held:
    """What is still to be paid on each taxable win of a settled round."""
    flags = TaxFlag.objects.filter(
        booking__round_id=felt.round_id, booking__event=Booking.Event.SETTLE
    )
    held = {}
    for flag in flags.order_by("id"):
        moved = side_bets.moved_cents(felt, felt.hands[flag.seat]).get(flag.bet, 0)
        if flag.win_cents > moved:
            held[flag.seat, flag.bet] = flag.win_cents - moved
    return held


def hold(felt: Felt, step: Step) -> None:
    if held := of_round(felt):
        prizes.hold(step.table_id, felt.round_id, held, step.at)
        # A pit boss who approved a large payout has seen it already.
        if not any(approval.of == "payout" for approval in felt.evidence.approvals):
            Table.objects.filter(code=step.table_id, called_at=None).update(called_at=step.at)
