"""The steps of a fill or a credit that goes through the cage. Check PINs before calling them."""

import uuid
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from django.db.models import Max
from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import Role, Staff
from paigow.errors import BadInput, Conflict, NotAllowed
from payouts import chips, days, transfers
from payouts.chips import Signers
from payouts.models import ChipSlip, Transfer, TransferStep
from payouts.transfers import Progress, Step


def requests_as_shown(table: str) -> int | None:
    """A request's form goes stale when a colleague asks for chips for the same table."""
    last: int | None = Transfer.objects.filter(table=table).aggregate(n=Max("number"))["n"]
    return last


def ask(
    table: str,
    kind: str,
    stacks: Mapping[int, int],
    by: Staff,
    note: str = "",
    *,
    form_id: uuid.UUID | None = None,
    seen_as: str | None = None,
    at: datetime | None = None,
) -> Transfer:
    said = {"table": table, "kind": kind, "by": by.username, "note": note}
    cents, stored = chips.worth(kind, stacks), chips.stored(stacks)
    with locks.locked_transaction(table):
        if form_id and (earlier := Transfer.objects.filter(pk=form_id).first()):
            if earlier.chips != stored or any(getattr(earlier, k) != v for k, v in said.items()):
                raise Conflict(
                    "form-already-sent",
                    f"This form was already sent, as {earlier}. Open a new one.",
                )
            return earlier
        _check_role(by, Role.PIT)
        house = chips.house_with_chip_counts(table)
        if not house.cage_steps:
            raise Conflict("cage-steps-off", "The cage's steps are turned off for this property.")
        if chips.session_of(table).current_opener is None:
            raise Conflict("table-not-open", f"Table {table} is not open. Sign its opener first.")
        seen.check(seen_as, requests_as_shown(table), f"The list of requests for {table}")
        at = at or timezone.now()
        day = days.open_day(days.gaming_day(at, house), house)
        locks.hold_property()  # every table draws on the same numbers
        number = Transfer.objects.aggregate(n=Max("number", default=0))["n"] + 1
        transfer = Transfer(
            id=form_id or uuid.uuid4(), number=number, day=day, at=at, chips=stored, cents=cents
        )
        for name, value in said.items():
            setattr(transfer, name, value)
        chain.seal(table, str(transfer), [transfer])
    return transfer


def sign(transfer: Transfer, step: str, by: Staff, at: datetime | None = None) -> None:
    """A step away from the table: a cashier's, or a security officer's."""
    with locks.locked_transaction(transfer.table):
        before = _read_again(transfer)
        if (earlier := before.steps.get(step)) and earlier.by == by.username:
            return  # the same form, sent again
        before.check_due(step)
        if before.waits_for == Role.PIT:
            raise NotAllowed("wrong-signer", "This needs a dealer and a pit boss, at the table.")
        _check_role(by, transfers.signer_of(transfer, step))
        before.check_new_signers(by)
        transfers.write(before, TransferStep(kind=step, at=at or timezone.now(), by=by.username))


def sign_at_table(transfer: Transfer, signed: Signers) -> ChipSlip:
    """The chips go into the tray or leave it, so this writes the numbered chip slip."""
    step = Step.RECEIVED if transfer.is_fill else Step.ISSUED
    names = {"by": signed.pit_boss.username, "dealer": signed.dealer.username}
    with locks.locked_transaction(transfer.table):
        before = _read_again(transfer)
        earlier = before.steps.get(step)
        if earlier and earlier.slip and {"by": earlier.by, "dealer": earlier.dealer} == names:
            return earlier.slip  # the same form, sent again
        before.check_due(step)
        before.check_new_signers(signed.pit_boss, signed.dealer)
        stacks = {int(value): count for value, count in transfer.chips.items()}
        signed = replace(signed, id=uuid.uuid4(), seen=None)
        slip = chips.sign(transfer.table, transfer.kind, stacks, signed, through_cage=True)
        transfers.write(before, TransferStep(kind=step, at=signed.at, slip=slip, **names))
    return slip


def cancel(transfer: Transfer, by: Staff, reason: str, seen_as: str | None = None) -> None:
    """Calls off a request. A cashier who cancels an issued fill signs that its chips are back."""
    if not reason:
        raise BadInput("reason-needed", "Say why it is cancelled.")
    with locks.locked_transaction(transfer.table):
        before = _read_again(transfer)
        earlier = before.steps.get(Step.CANCELLED)
        if earlier and (earlier.by, earlier.reason) == (by.username, reason):
            return  # the same form, sent again
        if refusal := why_not_cancel(before, by):
            raise refusal
        seen.check(seen_as, list(before.steps), str(transfer))
        step = TransferStep(kind=Step.CANCELLED, at=timezone.now(), by=by.username, reason=reason)
        transfers.write(before, step)


def why_not_cancel(progress: Progress, by: Staff) -> BadInput | None:
    transfer = progress.transfer
    if progress.due is None:
        return Conflict("transfer-finished", f"{transfer} is already {progress.status.lower()}.")
    if by.role not in (Role.PIT, Role.CAGE) or not by.is_active:
        return NotAllowed("wrong-signer", "Only a pit boss or a cashier can cancel a request.")
    # A closed day's slip cannot be voided, so only the cage can say that its chips never came.
    if (slip := progress.slip) and not days.is_closed(slip.day):
        return Conflict(
            "transfer-has-slip",
            f"The chips have left {transfer.table}. Put them back, and void {slip}.",
        )
    if progress.is_in_transit and by.role != Role.CAGE:
        return NotAllowed("wrong-signer", "The chips are in transit, so only a cashier can cancel.")
    return None


def _read_again(transfer: Transfer) -> Progress:
    return transfers.progress(Transfer.objects.get(pk=transfer.pk))


def _check_role(person: Staff, role: Role) -> None:
    if not Staff.objects.filter(pk=person.pk, role=role, is_active=True).exists():
        raise NotAllowed("wrong-signer", f"This needs the signature of a {role.label.lower()}.")
