import uuid

from django.db import models

from casino.history.models import Sealed


class Account(models.TextChoices):
    """A credit is the house's gain or liability; a debit to the tray is chips coming in."""

    TRAY = "tray", "Table trays"
    WAGERS = "wagers", "House-banked wagers"
    HOUSE_HAND = "house-hand", "House's hand against a player bank"
    CO_BANK = "co-bank", "House's share of co-banks"
    PLAYER_BANK = "player-bank", "Player banks (clears to zero)"
    SIDE_BETS = "side-bets", "Side bets"
    ENVY = "envy", "Envy"
    COMMISSION = "commission", "Commission, to the cent"
    ROUNDING = "rounding", "Commission rounding"
    FEES = "fees", "Fees"
    PAYOUT_ERRORS = "payout-errors", "Payout errors"
    COMMISSION_ERRORS = "commission-errors", "Commission errors"
    FEE_ERRORS = "fee-errors", "Fee errors"
    METER = "meter", "Progressive liability"
    METER_FUNDING = "meter-funding", "Progressive contributions"
    METER_SEED = "meter-seed", "Progressive seeding"
    METER_RESERVE = "meter-reserve", "Progressive reserve"
    METER_ADJUSTED = "meter-adjusted", "Progressive adjustments"
    CAGE = "cage", "The cage's chips"
    IN_TRANSIT = "in-transit", "Chips in transit"
    PRIZES_HELD = "prizes-held", "Prizes held for tax paperwork"
    CAGE_PRIZES = "cage-prizes", "Prizes that the cage paid"
    TAX_WITHHELD = "tax-withheld", "Tax withheld, owed to the government"
    DROP_BOX = "drop-box", "Buy-ins in the drop box"
    CHIPS_SOLD = "chips-sold", "Chips sold at the tables"


class Tray(models.Model):
    """A table, as the books know it."""

    table = models.CharField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.table

    @classmethod
    def codes(cls) -> list[str]:
        return sorted(cls.objects.values_list("table", flat=True))


class Filed(models.Model):
    """Where money is filed: all that a report can be cut by."""

    day = models.DateField()  # the gaming day that it counts toward
    shift = models.CharField(max_length=80, blank=True)
    table = models.CharField(max_length=64)
    dealer = models.CharField(max_length=80, blank=True)
    game = models.CharField(max_length=64, blank=True)
    rules = models.CharField(max_length=64, blank=True)  # the rule set's content hash
    banked = models.CharField(max_length=8, blank=True)  # "house" or "player"

    class Meta:
        abstract = True


FILED_BY = ("day", "shift", "table", "dealer", "game", "rules", "banked")
# Voids, corrections and adjustments. An index finds them among any number of rounds.
UNUSUAL = models.Q(memo__gt="") | models.Q(day__gt=models.F("played_on"))
RESTATING = ("reversal", "correction")
# What is booked for an earlier day. Live play after an early close is not.
ADJUSTMENT = models.Q(day__gt=models.F("played_on")) & (
    models.Q(late=True) | models.Q(event__in=RESTATING)
)


class Booking(Sealed, Filed):
    """One event in the books. Its entries carry the money."""

    class Event(models.TextChoices):
        SETTLE = "settle", "Settled"
        PAY = "pay", "Payment confirmed"
        REVERSAL = "reversal", "Reversed"
        CORRECTION = "correction", "Corrected"
        SEED = "seed", "Meter seeded"
        SLIP = "slip", "Finished on a paper slip"
        BUY_IN = "buy-in", "Buy-in"
        TRANSFER = "transfer", "Chips in transit"
        ADJUST = "adjust", "Meter adjusted"
        HOLD = "hold", "Prize held"
        TAX_FORM = "tax-form", "Tax form"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    event = models.CharField(max_length=16, choices=Event)
    round_id = models.CharField(max_length=64, blank=True, db_index=True)
    at = models.DateTimeField()
    played_on = models.DateField()  # before `day` for an adjustment to a closed day
    late = models.BooleanField(default=False)
    # Counts and sums that are not money moved, such as rounds and wagered: see `postings`.
    figures = models.JSONField(default=dict)
    memo = models.TextField(blank=True)

    class Meta(Sealed.Meta):
        indexes = [
            *Sealed.Meta.indexes,
            models.Index(fields=["day", "table"]),
            models.Index(fields=["day"], condition=UNUSUAL, name="unusual_bookings"),
        ]

    def __str__(self) -> str:
        return f"{self.event} {self.round_id}"

    @property
    def is_adjustment(self) -> bool:
        """`ADJUSTMENT`, for one booking."""
        return self.day > self.played_on and (self.late or self.event in RESTATING)


class Entry(Sealed):
    """A ledger row. One debit, one credit and one amount, so it balances by itself."""

    booking = models.ForeignKey(Booking, models.PROTECT, related_name="entries")
    debit = models.CharField(max_length=20, choices=Account)
    credit = models.CharField(max_length=20, choices=Account)
    cents = models.BigIntegerField()
    seat = models.SmallIntegerField(null=True)
    bet = models.CharField(max_length=64, blank=True)

    class Meta(Sealed.Meta):
        constraints = [
            models.CheckConstraint(condition=models.Q(cents__gt=0), name="entry_is_positive"),
            models.CheckConstraint(
                condition=~models.Q(debit=models.F("credit")), name="entry_has_two_accounts"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.debit} / {self.credit} {self.cents}"


class TaxFlag(Sealed):
    """A win that needs tax paperwork. A reversal repeats it with its amounts negated."""

    booking = models.ForeignKey(Booking, models.PROTECT, related_name="tax_flags")
    seat = models.SmallIntegerField()
    player = models.CharField(max_length=80, blank=True)
    bet = models.CharField(max_length=64)
    stake_cents = models.BigIntegerField()
    win_cents = models.BigIntegerField()

    def __str__(self) -> str:
        return f"seat {self.seat} {self.bet}"


class Total(Filed):
    """A running daily sum, so that reports never read the ledger. `ledger.sums` defines it."""

    name = models.CharField(max_length=100)
    value = models.BigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=[*FILED_BY, "name"], name="one_total")]

    def __str__(self) -> str:
        return f"{self.day} {self.table} {self.name}"


class Meter(models.Model):
    """The running balance of one progressive bet's liability, shared by every table."""

    bet = models.CharField(primary_key=True, max_length=64)
    cents = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.bet


class ClosedDay(Sealed):
    """The books are closed up to and including the latest of these days."""

    day = models.DateField(unique=True)
    by = models.CharField(max_length=80)
    at = models.DateTimeField()
    heads = models.JSONField(default=list)  # each chain's head, as `verify` takes them
    threshold_cents = models.BigIntegerField(default=0)  # for a variance, as it was then
    waived = models.JSONField(default=list)  # what the checklist still listed
    reason = models.TextField(blank=True)  # why it was closed all the same
    # What `payouts.carried` gave for the days that it closed. The first release left it null.
    carried = models.JSONField(null=True)

    def __str__(self) -> str:
        return str(self.day)
