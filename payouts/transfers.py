"""Where a fill or a credit stands on its way between the cage and a table, and its next signature.

`payouts.cage` takes the steps. A fill is issued by the cage, carried, and received at the table.
A credit is issued at the table, carried, and received by the cage.
"""

from dataclasses import dataclass
from datetime import date, datetime

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from casino.models import House, Role, Staff
from paigow import money
from paigow.errors import Conflict, NotAllowed
from payouts import days, ledger
from payouts.ledger import Posting
from payouts.models import Account, Booking, ChipSlip, Transfer, TransferStep

Step = TransferStep.Kind

STEPS = (Step.ISSUED, Step.CARRIED, Step.RECEIVED)
_ENDS = (Step.RECEIVED, Step.CANCELLED)
_SIGNERS = {
    ChipSlip.Kind.FILL: (Role.CAGE, Role.SECURITY, Role.PIT),
    ChipSlip.Kind.CREDIT: (Role.PIT, Role.SECURITY, Role.CAGE),
}


def signer_of(transfer: Transfer, step: str) -> Role:
    """Where it is the pit, the step is at the table, and a dealer signs too."""
    return _SIGNERS[ChipSlip.Kind(transfer.kind)][STEPS.index(Step(step))]


@dataclass(frozen=True)
class Progress:
    transfer: Transfer
    steps: dict[str, TransferStep]  # by kind, in order

    @property
    def due(self) -> Step | None:
        if Step.CANCELLED in self.steps:
            return None
        return next((step for step in STEPS if step not in self.steps), None)

    @property
    def waits_for(self) -> Role | None:
        return signer_of(self.transfer, self.due) if self.due else None

    @property
    def is_in_transit(self) -> bool:
        return Step.ISSUED in self.steps and self.due is not None

    @property
    def slip(self) -> ChipSlip | None:
        return next((step.slip for step in self.steps.values() if step.slip_id), None)

    @property
    def signers(self) -> list[str]:
        taken = (step for step in self.steps.values() if step.kind != Step.CANCELLED)
        names = (name for step in taken for name in (step.by, step.dealer) if name)
        return [self.transfer.by, *names]

    @property
    def since(self) -> datetime:
        return [self.transfer.at, *(step.at for step in self.steps.values())][-1]

    @property
    def status(self) -> str:
        if self.waits_for is None:
            return "Cancelled" if Step.CANCELLED in self.steps else "Received"
        if self.waits_for == Role.SECURITY:
            return "Waiting for security"
        place = "the cage" if self.waits_for == Role.CAGE else "the table"
        return f"On its way to {place}" if self.is_in_transit else f"Waiting for {place}"

    @property
    def title(self) -> str:
        transfer = self.transfer
        way = "to" if transfer.is_fill else "from"
        amount = money.dollars(transfer.cents)
        return f"{transfer.get_kind_display()} of {amount} {way} {transfer.table}"

    @property
    def url(self) -> str:
        return reverse("payouts:transfer", args=[self.transfer.id])

    def check_due(self, step: str) -> None:
        if step != self.due:
            raise Conflict(
                "transfer-step-not-due",
                f"{self.transfer} cannot be {step} now. Its status is: {self.status}.",
            )

    def check_new_signers(self, *people: Staff) -> None:
        for person in people:
            if person.username in self.signers:
                raise NotAllowed(
                    "same-person-twice",
                    f"{person.label} has already signed {self.transfer}. "
                    "Each step needs its own person.",
                )


def progress(transfer: Transfer) -> Progress:
    """It uses prefetched steps, if there are any."""
    return Progress(transfer, {step.kind: step for step in transfer.steps.all()})


def with_progress(found: QuerySet[Transfer]) -> list[Progress]:
    return [progress(transfer) for transfer in found.prefetch_related("steps")]


def unfinished(through: date = date.max) -> list[Progress]:
    """Those asked for up to this gaming day and neither received nor cancelled, oldest first."""
    ended = TransferStep.objects.filter(transfer=OuterRef("pk"), kind__in=_ENDS)
    found = Transfer.objects.filter(~Exists(ended), day__lte=through)
    return with_progress(found.order_by("number"))


def of_slip(slip: ChipSlip) -> Progress | None:
    transfer = Transfer.objects.filter(steps__slip=slip).first()
    return progress(transfer) if transfer else None


def write(before: Progress, step: TransferStep) -> None:
    """Seals a step, and books the chips into transit or out of it. Hold the table first."""
    transfer, house = before.transfer, House.get()
    step.transfer = transfer
    step.day = days.open_day(days.gaming_day(step.at, house), house)
    posting = Posting(
        Booking(
            event=Booking.Event.TRANSFER,
            at=step.at,
            day=step.day,
            played_on=step.day,
            shift=days.shift_at(step.at, house),
            table=transfer.table,
        )
    )
    # The journal takes the fill or the credit itself from its chip slip.
    posting.move(Account.IN_TRANSIT, Account.CAGE, into_transit_cents(before, step.kind))
    ledger.post(transfer.table, str(step), [posting] if posting.entries else [], [step])


def into_transit_cents(before: Progress, step: str) -> int:
    if step == Step.ISSUED:
        return before.transfer.cents
    return -before.transfer.cents if before.is_in_transit and step in _ENDS else 0
