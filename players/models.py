import uuid
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

from django.db import models

from casino.history.models import Sealed


def folded(text: str) -> str:
    """Card numbers are the same in any case."""
    return text.casefold()


class Player(models.Model):
    """History names a player by card number, so that never changes, and nobody is deleted."""

    card = models.CharField("card number", max_length=40)
    folded_card = models.CharField(max_length=40, unique=True, editable=False)
    name = models.CharField(max_length=80)
    barred = models.BooleanField(default=False)

    class Meta:
        ordering = ["name", "card"]

    def __str__(self) -> str:
        return self.name


class Signed(Sealed):
    """Something that one person did."""

    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        abstract = True


class PlayerChange(Signed):
    """A player as they stood after a change. `verify` holds each `Player` to their latest."""

    card = models.CharField(max_length=40, db_index=True)
    name = models.CharField(max_length=80)
    barred = models.BooleanField()
    reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"change to player {self.card}"


class Naming(Signed):
    """Says who a guest was. It covers what one visit recorded under the text `was`."""

    table = models.CharField(max_length=64)
    visit = models.CharField(max_length=40)
    was = models.CharField(max_length=80, blank=True)
    card = models.CharField(max_length=40, blank=True)  # blank takes an earlier naming back

    class Meta(Sealed.Meta):
        indexes = [*Sealed.Meta.indexes, models.Index(fields=["visit", "table"])]

    def __str__(self) -> str:
        return f"{self.table} {self.visit} is {self.card or 'a guest'}"


class TurnedAway(Signed):
    """A dealer tried to seat a barred player."""

    table = models.CharField(max_length=64)
    day = models.DateField(db_index=True)
    card = models.CharField(max_length=40)

    def __str__(self) -> str:
        return f"{self.card} turned away at {self.table}"


class SeenAlert(Signed):
    """A pit boss has seen an alert about a player."""

    day = models.DateField(db_index=True)
    code = models.CharField(max_length=20)
    about = models.CharField(max_length=160)

    def __str__(self) -> str:
        return f"{self.code} {self.about}"


class Thresholds(Signed):
    """The house's figures for cash, tax and comps, from a gaming day on. Rates are per 10,000."""

    since = models.DateField()
    cash_log_cents = models.BigIntegerField(default=3_000_00)
    cash_report_cents = models.BigIntegerField(default=10_000_00)
    near_rate = models.BigIntegerField(default=80_00)
    withhold_over_cents = models.BigIntegerField(default=5_000_00)
    withhold_multiple = models.BigIntegerField(default=300)
    withhold_rate = models.BigIntegerField(default=24_00)
    comp_rate = models.BigIntegerField(default=20_00)

    def __str__(self) -> str:
        return f"thresholds from {self.since}"

    @classmethod
    def on(cls, day: date) -> Self:
        return cls.objects.filter(since__lte=day).order_by("-link").first() or cls()

    def cash_flag(self, cents: int) -> str:
        if cents > self.cash_report_cents:
            return "ctr"
        return "log" if cents >= self.cash_log_cents else ""

    def withheld_cents(self, win_cents: int, stake_cents: int, *, has_number: bool) -> int:
        """A winner who gives no tax number has tax withheld from any taxable win."""
        is_large = win_cents > self.withhold_over_cents
        if has_number and not (is_large and win_cents >= self.withhold_multiple * stake_cents):
            return 0
        return share_cents(win_cents, self.withhold_rate)


def share_cents(cents: float, rate: int) -> int:
    """`rate` parts in 10,000, to the nearest cent, halves up."""
    return int((Decimal(cents) * rate / 10_000).quantize(Decimal(1), ROUND_HALF_UP))


class Identity(Signed):
    """What the pit took down from someone's papers. `tax_numbers` alone can read the number."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    player = models.CharField(max_length=80, blank=True, db_index=True)  # a card, if they have one
    name = models.CharField(max_length=80)
    address = models.CharField(max_length=200)
    born = models.DateField()
    occupation = models.CharField(max_length=80, blank=True)
    document = models.CharField(max_length=80)  # its kind, issuer and number
    encrypted_number = models.TextField(blank=True)
    number_ends = models.CharField(max_length=4, blank=True)
    key_id = models.CharField(max_length=16, blank=True)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def latest_of(cls, card: str) -> Self | None:
        return cls.objects.filter(player=card).order_by("-at").first() if card else None

    @property
    def masked_number(self) -> str:
        return f"•••-••-{self.number_ends}" if self.encrypted_number else "None given"


class TaxNumberReading(Signed):
    identity = models.ForeignKey(Identity, models.PROTECT, related_name="readings")
    purpose = models.CharField(max_length=120)

    def __str__(self) -> str:
        return f"{self.by} read {self.identity}'s tax number"


class TaxForm(Signed):
    """The paperwork of one taxable win, and how its prize was paid."""

    class Payer(models.TextChoices):
        TRAY = "tray", "The tray"
        CAGE = "cage", "The cage"
        ALREADY = "already", "It was already paid in full from the tray"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    table = models.CharField(max_length=64)
    round_id = models.CharField(max_length=64, db_index=True)
    seat = models.SmallIntegerField()
    bet = models.CharField(max_length=64)
    winner = models.ForeignKey(Identity, models.PROTECT, related_name="tax_forms")
    stake_cents = models.BigIntegerField()
    win_cents = models.BigIntegerField()
    prize_cents = models.BigIntegerField()  # the win, with a stake that was taken before the deal
    held_cents = models.BigIntegerField()  # the hold that this released
    withheld_cents = models.BigIntegerField()
    payer = models.CharField(max_length=8, choices=Payer)
    cashier = models.CharField(max_length=80, blank=True)

    def __str__(self) -> str:
        return f"tax form for round {self.round_id} seat {self.seat}"

    @property
    def paid_cents(self) -> int:
        return self.prize_cents - self.withheld_cents


class VoidedTaxForm(Signed):
    form = models.OneToOneField(TaxForm, models.PROTECT, primary_key=True, related_name="voiding")
    reason = models.TextField()
    cashier = models.CharField(max_length=80, blank=True)

    def __str__(self) -> str:
        return f"void of {self.form}"
