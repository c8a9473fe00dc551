from functools import lru_cache

from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower

from casino.db import sql
from casino.history.models import Sealed
from casino.models import Staff
from paigow import catalog
from paigow.rules import RuleSet
from paigow.table_limits import Limits, Posted, in_force


def _person(related_name: str = "+") -> "models.ForeignKey[Staff, Staff]":
    """History names people by username, which its hashes then cover."""
    return models.ForeignKey(
        Staff, models.PROTECT, to_field="username", related_name=related_name, db_index=False
    )


class RuleVersion(Sealed):
    """A rule set, under its content hash. It never changes, so a round keeps the one it had."""

    digest = models.CharField(primary_key=True, max_length=64)
    name = models.CharField(max_length=64)
    content = models.JSONField()
    by = models.CharField(max_length=80, blank=True)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.name} {self.digest[:8]}"


@lru_cache(maxsize=256)
def stored_rules(digest: str) -> RuleSet:
    return catalog.read(RuleVersion.objects.get(pk=digest).content)


class Table(models.Model):
    """The state of play is not here: it is the replay of the open round's steps."""

    class Depth(models.TextChoices):
        FULL = "full", "Full: every shown hand"
        SAMPLED = "sampled", "Sampled: the bank, bonus hits and one drawn seat"
        BANK = "bank", "Bank: the bank's cards, and each seat's outcome"

    class Camera(models.TextChoices):
        NONE = "", "None"
        HAND = "hand", "Hand-held"
        MOUNTED = "mounted", "Mounted"
        FIXED = "fixed", "Fixed"
        DRAWN = "drawn", "Drawn felt"  # only in the demo

    code = models.CharField(
        primary_key=True,
        max_length=64,
        validators=[RegexValidator(r"^[A-Za-z0-9_-]+\Z", "Use letters, digits, _ or -")],
    )
    name = models.CharField(max_length=80, blank=True)
    rules = models.ForeignKey(RuleVersion, models.PROTECT, related_name="tables")
    depth = models.CharField("capture depth", max_length=8, choices=Depth, default=Depth.FULL)
    is_active = models.BooleanField("in service", default=True)
    camera = models.CharField(max_length=8, choices=Camera, blank=True, editable=False)

    dealer = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+", editable=False)
    version = models.BigIntegerField(default=0, editable=False)  # the number of its last step
    round_id = models.CharField(max_length=64, blank=True, editable=False)  # the open round
    seen_at = models.DateTimeField(null=True, editable=False)  # when a tablet was last heard from
    called_at = models.DateTimeField(null=True, editable=False)  # an unanswered call for the floor
    limits = models.JSONField(null=True, editable=False)  # its latest `LimitChange`'s content
    summary = models.JSONField(null=True, editable=False)  # for the floor: `tables.live.summary`

    class Meta:
        ordering = ["code"]

    def __str__(self) -> str:
        return self.code

    @classmethod
    def get(cls, code: str) -> "Table":
        """As `objects.get`, but quick enough for every step and poll."""
        return sql.one(cls, code)

    @property
    def rule_set(self) -> RuleSet:
        return stored_rules(self.rules_id)

    @property
    def posted(self) -> Posted | None:
        return Posted.read(self.limits) if self.limits else None

    @property
    def next_limits(self) -> Limits:
        """Those of the next round to open."""
        return in_force(self.posted.limits if self.posted else None, self.rule_set)


class Step(Sealed):
    """One thing done at a table. Its id is the sender's, so a retry is harmless."""

    id = models.CharField(primary_key=True, max_length=64)
    table = models.ForeignKey(Table, models.PROTECT, related_name="steps", db_index=False)
    number = models.BigIntegerField()
    round_id = models.CharField(max_length=64)
    kind = models.CharField(max_length=20)
    data = models.JSONField(default=dict)
    by = models.CharField(max_length=80, blank=True)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        indexes = [
            *Sealed.Meta.indexes,
            models.Index(fields=["table", "round_id"]),
            models.Index(fields=["at"], condition=models.Q(kind="slip"), name="paper_slips"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["table", "number"], name="one_step_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.round_id} {self.kind}"


class RefusedStep(Sealed):
    """A step that waited on a tablet and was then refused. It is kept for the pit."""

    id = models.CharField(primary_key=True, max_length=64)
    table = models.ForeignKey(Table, models.PROTECT, related_name="refused_steps")
    round_id = models.CharField(max_length=64)
    kind = models.CharField(max_length=20)
    data = models.JSONField(default=dict)
    reason = models.TextField()
    by = models.CharField(max_length=80)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.round_id} {self.kind}"


class Round(Sealed):
    """A round as it was settled. `records.full_record` adds its payment and corrections."""

    class Source(models.TextChoices):
        TABLET = "tablet"
        API = "api", "API"
        IMPORT = "import"

    id = models.CharField(primary_key=True, max_length=64)
    table = models.ForeignKey(Table, models.PROTECT, related_name="rounds", db_index=False)
    dealer = _person("rounds")
    rules = models.ForeignKey(RuleVersion, models.PROTECT, related_name="rounds", db_index=False)
    game = models.CharField(max_length=64)
    at = models.DateTimeField(db_index=True)
    day = models.DateField()  # the gaming day that it was booked on
    source = models.CharField(max_length=8, choices=Source)
    void = models.BooleanField()
    banker = models.SmallIntegerField()
    dice = models.SmallIntegerField(null=True)  # their total
    wagered_cents = models.BigIntegerField()
    house_cents = models.BigIntegerField()
    record = models.JSONField()
    result = models.JSONField()  # without findings, which have their own rows

    class Meta(Sealed.Meta):
        indexes = [
            *Sealed.Meta.indexes,
            models.Index(fields=["day"]),
            models.Index(fields=["table", "at"]),
            models.Index(fields=["dealer", "at"]),
            models.Index(Lower("id"), name="round_id_in_any_case"),
        ]

    def __str__(self) -> str:
        return self.id


class Hand(Sealed):
    """What earlier releases sealed for each position. Only `verify` reads it: see `PlayedHand`."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="hands")
    seat = models.SmallIntegerField()
    is_bank = models.BooleanField()
    player = models.CharField(max_length=80, blank=True)
    wager_cents = models.BigIntegerField()
    total_cents = models.BigIntegerField()
    cards = models.CharField(max_length=30, blank=True)
    # The house way's sentence, where a dealer's attempt was checked against it.
    audited_rule = models.TextField(blank=True)
    mis_set = models.BooleanField()
    # Its cards would have been entered whatever they were, so it is a fair sample of the deck.
    unbiased = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.round_id} seat {self.seat}"


class Payment(Sealed):
    """The dealer's confirmation that a round was paid, and what its record gained by then."""

    round = models.OneToOneField(Round, models.PROTECT, primary_key=True, related_name="payment")
    by = models.CharField(max_length=80)
    at = models.DateTimeField()
    changes = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"payment of {self.round_id}"


class Correction(Sealed):
    round = models.ForeignKey(Round, models.PROTECT, related_name="corrections")
    day = models.DateField(db_index=True)
    content = models.JSONField()  # a paigow.record.Correction
    result = models.JSONField()

    class Meta(Sealed.Meta):
        ordering = ["link"]

    def __str__(self) -> str:
        return f"correction of {self.round_id}"


class Finding(Sealed):
    round = models.ForeignKey(Round, models.PROTECT, related_name="findings")
    day = models.DateField(db_index=True)
    kind = models.CharField(max_length=20)
    seat = models.SmallIntegerField()
    message = models.TextField()
    rule = models.TextField(blank=True)
    cost_cents = models.BigIntegerField(null=True)
    gained_by = models.SmallIntegerField(null=True)
    lost_by = models.SmallIntegerField(null=True)
    # Both are null in findings that were sealed before there were codes.
    code = models.CharField(max_length=40, null=True)  # noqa: DJ001
    about = models.CharField(max_length=64, null=True)  # noqa: DJ001

    def __str__(self) -> str:
        return self.message
