import uuid

from django.db import models

from casino.history.models import Sealed


class MeterAdjustment(Sealed):
    """Money that two people put on a progressive meter, or took off it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # the form's, and its booking's
    bet = models.CharField(max_length=64)
    day = models.DateField()
    at = models.DateTimeField()
    before_cents = models.BigIntegerField()
    change_cents = models.BigIntegerField()
    reason = models.TextField()
    asked_by = models.CharField(max_length=80)
    approved_by = models.CharField(max_length=80)

    class Meta(Sealed.Meta):
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(asked_by=models.F("approved_by")),
                name="meter_adjustment_has_two_signers",
            )
        ]

    def __str__(self) -> str:
        return f"adjustment of the {self.bet} meter"

    @property
    def after_cents(self) -> int:
        return self.before_cents + self.change_cents
