"""Checks fills, credits and meter adjustments against their signatures and the ledger."""

from collections import Counter
from collections.abc import Iterator

from integrity.verify.report import Verification
from paigow.money import dollars
from payouts import meter_adjustments, transfers
from payouts.models import Account, Booking, Entry, MeterAdjustment, Transfer
from payouts.transfers import STEPS, Progress, Step

_MOVE = ("debit", "credit", "cents", "bet")


def check_transfers(report: Verification) -> None:
    booked: Counter[tuple[str, int]] = Counter()
    entries = Entry.objects.filter(booking__event=Booking.Event.TRANSFER)
    for chain, link, debit, cents in entries.values_list("chain", "link", "debit", "cents"):
        booked[chain, link] += cents if debit == Account.IN_TRANSIT else -cents
    found = Transfer.objects.order_by("number").prefetch_related("steps__slip__voiding")
    for number, transfer in enumerate(found.iterator(500), 1):
        if transfer.number != number:
            report.add(str(transfer), f"it should be number {number}, so an earlier one is gone")
            return
        for fault in _faults(transfers.progress(transfer), booked):
            report.add(str(transfer), fault)
    for chain, link in booked:
        report.add(f"link {link} of {chain}", "it books chips in transit that nobody signed for")


def _faults(progress: Progress, booked: Counter[tuple[str, int]]) -> Iterator[str]:
    """Takes the transfer's own bookings out of `booked`."""
    transfer, slip = progress.transfer, progress.slip
    taken = tuple(kind for kind in progress.steps if kind != Step.CANCELLED)
    if taken != STEPS[: len(taken)]:
        yield "its steps are out of order"
    if len(set(progress.signers)) < len(progress.signers):
        yield "someone signed it twice"
    if ((Step.RECEIVED if transfer.is_fill else Step.ISSUED) in taken) != bool(slip):
        yield "its chip slip does not go with its steps"
    same = ("table", "kind", "chips", "cents")
    if slip and any(getattr(slip, name) != getattr(transfer, name) for name in same):
        yield f"{slip} is for other chips"
    if slip and slip.is_void and Step.CANCELLED not in progress.steps:
        yield f"{slip} is void, but the request was never cancelled"
    before = Progress(transfer, {})
    for kind, step in progress.steps.items():
        due = transfers.into_transit_cents(before, kind)
        if (cents := booked.pop((step.chain, step.link), 0)) != due:
            yield f"when it was {kind}, the ledger moved {dollars(cents)}, not {dollars(due)}"
        before.steps[kind] = step


def check_meter_adjustments(report: Verification) -> None:
    booked: dict[object, list[tuple[object, ...]]] = {}
    entries = Entry.objects.filter(booking__event=Booking.Event.ADJUST)
    for booking_id, *move in entries.values_list("booking_id", *_MOVE):
        booked.setdefault(booking_id, []).append(tuple(move))
    for adjustment in MeterAdjustment.objects.all():
        due = meter_adjustments.posting_of(adjustment).entries
        if booked.pop(adjustment.id, []) != [tuple(getattr(e, n) for n in _MOVE) for e in due]:
            what = f"the ledger does not hold its adjustment of {adjustment.day} as it was signed"
            report.add(f"the {adjustment.bet} meter", what)
    for (*_, bet), *_ in booked.values():
        report.add(f"the {bet} meter", "the ledger holds an adjustment that nobody signed")
