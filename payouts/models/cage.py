"""Fills and credits on their way between the cage and a table."""

import uuid

from django.db import models

from casino.history.models import Sealed
from payouts.models.chips import ChipSlip, Counted


class Transfer(Counted):
    """A pit boss's request for a fill or a credit. Its chip slip is written at the table."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # the form's, so a retry is safe
    kind = models.CharField(max_length=8, choices=ChipSlip.Kind)
    number = models.BigIntegerField(unique=True)
    chips = models.JSONField()  # as a chip slip's
    cents = models.BigIntegerField()
    by = models.CharField(max_length=80)
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Request {self.number}"

    @property
    def is_fill(self) -> bool:
        return self.kind == ChipSlip.Kind.FILL


class TransferStep(Sealed):
    """One signature on a transfer. At the table, a dealer signs beside the pit boss."""

    class Kind(models.TextChoices):
        ISSUED = "issued"
        CARRIED = "carried"
        RECEIVED = "received"
        CANCELLED = "cancelled"

    transfer = models.ForeignKey(Transfer, models.PROTECT, related_name="steps")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField()
    day = models.DateField()
    by = models.CharField(max_length=80)
    dealer = models.CharField(max_length=80, blank=True)
    slip = models.OneToOneField(ChipSlip, models.PROTECT, null=True, related_name="transfer_step")
    reason = models.TextField(blank=True)

    class Meta(Sealed.Meta):
        ordering = ["link"]
        constraints = [
            models.UniqueConstraint(fields=["transfer", "kind"], name="each_transfer_step_once")
        ]

    def __str__(self) -> str:
        return f"{self.transfer} {self.kind}"
