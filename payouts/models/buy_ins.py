"""Chips that were sold at a table, and for what."""

from django.db import models

from casino.history.models import Sealed


class BuyIn(Sealed):
    class Kind(models.TextChoices):
        CASH = "cash"
        MARKER = "marker"
        COUPON = "coupon"

    id = models.CharField(primary_key=True, max_length=64)  # its step's, or its form's
    table = models.CharField(max_length=64)
    at = models.DateTimeField()
    day = models.DateField(db_index=True)  # by the clock: a player's cash adds up by it
    counted_on = models.DateField(db_index=True)  # the day whose drop holds it
    shift = models.CharField(max_length=80)
    seat = models.SmallIntegerField(null=True)  # null if the pit recorded it afterwards
    visit = models.CharField(max_length=40)  # as `Seat.visit`
    player = models.CharField(max_length=80, blank=True)
    kind = models.CharField(max_length=8, choices=Kind)
    cents = models.BigIntegerField()
    by = models.CharField(max_length=80)
    approved_by = models.CharField(max_length=80, blank=True)

    class Meta(Sealed.Meta):
        constraints = [
            models.CheckConstraint(condition=models.Q(cents__gt=0), name="buy_in_is_positive")
        ]

    def __str__(self) -> str:
        return f"{self.kind} buy-in at {self.table}"

    @property
    def is_void(self) -> bool:
        return hasattr(self, "voiding")


class VoidedBuyIn(Sealed):
    buy_in = models.OneToOneField(BuyIn, models.PROTECT, primary_key=True, related_name="voiding")
    day = models.DateField()  # where it is booked: later than its buy-in, if that day was closed
    at = models.DateTimeField()
    by = models.CharField(max_length=80)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"void of {self.buy_in}"
