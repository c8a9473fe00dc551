from django.db import models
from django.utils import timezone

from paigow.money import dollars


class PendingDrop(models.Model):
    """A count from a checked file, kept until it is booked so that any process can book it."""

    file = models.CharField(max_length=200)
    by = models.CharField(max_length=80)
    made_at = models.DateTimeField(default=timezone.now)
    filed_on = models.DateField()  # the open day that it was to be booked on

    table = models.CharField(max_length=64)
    day = models.DateField()
    shift = models.CharField(max_length=80, blank=True)
    cents = models.BigIntegerField()
    kinds = models.JSONField(default=list)
    reason = models.TextField(blank=True)
    # Why the books would not take it when its turn came. The row is then kept.
    refusal = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"The drop of {dollars(self.cents)} for {self.table} on {self.day}"
