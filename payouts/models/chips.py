"""What people counted and signed. None of it is in the ledger, which it is there to check."""

import uuid

from django.db import models

from casino.history.models import Sealed


class Counted(Sealed):
    """Something about one table's chips on one gaming day."""

    table = models.CharField(max_length=64)
    day = models.DateField()
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        abstract = True
        indexes = [*Sealed.Meta.indexes, models.Index(fields=["day", "table"])]


class ChipSlip(Counted):
    """A count of the tray, or chips to or from the cage. Each kind is numbered without gaps."""

    class Kind(models.TextChoices):
        OPENER = "opener"
        CLOSER = "closer"
        FILL = "fill"
        CREDIT = "credit"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # the form's, so a retry is safe
    kind = models.CharField(max_length=8, choices=Kind)
    number = models.BigIntegerField()
    # A table's sessions run from an opener to a closer, and count toward the opener's gaming day.
    session = models.BigIntegerField()
    chips = models.JSONField()  # how many of each denomination, by its cents
    cents = models.BigIntegerField()
    gap_cents = models.BigIntegerField(default=0)  # an opener, less the closer before it
    dealer = models.CharField(max_length=80)
    pit_boss = models.CharField(max_length=80)
    note = models.TextField(blank=True)
    # On a closer: the shifts that its session ran through. The first release left it null.
    shifts = models.JSONField(null=True)

    class Meta(Counted.Meta):
        indexes = [*Counted.Meta.indexes, models.Index(fields=["table", "session"])]
        constraints = [
            models.UniqueConstraint(fields=["kind", "number"], name="one_slip_a_number"),
            models.CheckConstraint(
                condition=~models.Q(dealer=models.F("pit_boss")), name="slip_has_two_signers"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number}"

    @property
    def is_count(self) -> bool:
        return self.kind in (self.Kind.OPENER, self.Kind.CLOSER)

    @property
    def is_void(self) -> bool:
        return hasattr(self, "voiding")


class VoidedSlip(Sealed):
    slip = models.OneToOneField(ChipSlip, models.PROTECT, primary_key=True, related_name="voiding")
    at = models.DateTimeField()
    dealer = models.CharField(max_length=80)
    pit_boss = models.CharField(max_length=80)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"void of {self.slip}"


class Overrun(Counted):
    """Play of `day` that came before the closer of an earlier day, and so is in that count.

    Only the first release wrote these, and they count only for the days that it closed.
    """

    counted_on = models.DateField(db_index=True)
    rounds = models.BigIntegerField()
    win_cents = models.BigIntegerField()

    def __str__(self) -> str:
        return f"{self.table} {self.day}, counted on {self.counted_on}"


class Drop(Counted):
    """What a table's boxes held for a gaming day, or for one shift of it.

    A recount follows it, and says why.
    """

    played_on = models.DateField(db_index=True)  # before `day` for an adjustment to a closed day
    cents = models.BigIntegerField()
    change_cents = models.BigIntegerField()  # from the count before; all of it, for the first
    by = models.CharField(max_length=80)
    reason = models.TextField(blank=True)
    # Both are null for a whole day's figure.
    shift = models.CharField(max_length=80, null=True)  # noqa: DJ001
    shifts_due = models.JSONField(null=True)  # those still to be counted after this one, if any
    # Parts of `cents`, whose rest is cash. Both are null if the kinds were not counted apart.
    marker_cents = models.BigIntegerField(null=True)
    coupon_cents = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"drop of {self.table} for {self.period}"

    @property
    def period(self) -> str:
        return f"{self.played_on} ({self.shift})" if self.shift else str(self.played_on)


class Explanation(Counted):
    """It stands only while the variance is still the one that it explained."""

    variance_cents = models.BigIntegerField()
    text = models.TextField()
    by = models.CharField(max_length=80)

    def __str__(self) -> str:
        return self.text
