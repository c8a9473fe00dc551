"""Two people put money on a progressive meter, or take it off, and say why."""

import uuid

from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import House, Role, Staff
from paigow import money
from paigow.errors import BadInput, Conflict, NotAllowed, quote
from payouts import days, ledger
from payouts.ledger import Posting
from payouts.models import Account, Booking, MeterAdjustment

ROLES = (Role.PIT, Role.ACCOUNTING)


def as_shown() -> int:
    """A form goes stale when a colleague adjusts a meter, perhaps for the same reason."""
    return MeterAdjustment.objects.count()


def adjust(
    bet: str,
    change_cents: int,
    reason: str,
    asker: Staff,
    approver: Staff,
    *,
    form_id: uuid.UUID | None = None,
    seen_as: str | None = None,
) -> MeterAdjustment:
    """It takes a change, and not a new value, because play moves the meter while people sign."""
    if asker == approver:
        raise NotAllowed("same-person-twice", "One person cannot give both signatures.")
    if not reason.strip():
        raise BadInput("reason-needed", "Say why the meter is adjusted.")
    if not change_cents:
        raise BadInput("adjustment-is-zero", "An adjustment of $0.00 changes nothing.")
    said = {"bet": bet, "change_cents": change_cents, "reason": reason}
    said |= {"asked_by": asker.username, "approved_by": approver.username}
    with locks.locked_transaction():
        before = ledger.claim_meter(bet)
        if form_id and (earlier := MeterAdjustment.objects.filter(pk=form_id).first()):
            if any(getattr(earlier, name) != value for name, value in said.items()):
                raise Conflict("form-already-sent", "This form was already signed. Open a new one.")
            return earlier
        seen.check(seen_as, as_shown(), "The list of adjustments")
        signers = Staff.objects.filter(pk__in=(asker.pk, approver.pk), is_active=True)
        if signers.filter(role__in=ROLES).count() != 2:
            raise NotAllowed("wrong-signer", "This needs two pit bosses or accountants.")
        if before is None:
            raise BadInput("unknown-meter", f"No round has been played for a {quote(bet)} meter.")
        if not 0 <= before + change_cents <= money.MAX_CENTS:
            raise BadInput(
                "meter-out-of-range",
                f"The meter stands at {money.dollars(before)}, and must stay from $0.00 to "
                f"{money.dollars(money.MAX_CENTS)}.",
            )
        adjustment = MeterAdjustment(
            id=form_id or uuid.uuid4(),
            day=days.current(House.get()),
            at=timezone.now(),
            before_cents=before,
            **said,
        )
        ledger.post(chain.PROPERTY, str(adjustment), [posting_of(adjustment)], [adjustment])
    return adjustment


def posting_of(adjustment: MeterAdjustment) -> Posting:
    """A meter belongs to the property, so the booking has no table."""
    signed = f"asked by {adjustment.asked_by}, approved by {adjustment.approved_by}"
    posting = Posting(
        Booking(
            id=adjustment.id,
            event=Booking.Event.ADJUST,
            at=adjustment.at,
            day=adjustment.day,
            played_on=adjustment.day,
            memo=f"{adjustment.reason} ({signed})",
        )
    )
    posting.move(Account.METER_ADJUSTED, Account.METER, adjustment.change_cents, bet=adjustment.bet)
    return posting
