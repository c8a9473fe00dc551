from typing import Any

from django.db import models
from django.dispatch import receiver

from casino.history import chain
from casino.history.models import Sealed
from tables.models import Finding, RefusedStep, Round


class State(models.TextChoices):
    OPEN = "open"
    ESCALATED = "escalated"
    ACKNOWLEDGED = "acknowledged"


class Ticket(models.Model):
    """A finding's place in the queue, so that the queue never has to read through history.

    It is not history itself: it says only what the finding and its latest `Review` say.
    """

    finding = models.OneToOneField(
        Finding, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="ticket"
    )
    state = models.CharField(max_length=12, choices=State, default=State.OPEN)
    table = models.CharField(max_length=64)
    kind = models.CharField(max_length=20)
    rank_cents = models.BigIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["state", "rank_cents", "finding"]),
            models.Index(fields=["state", "table", "rank_cents", "finding"]),
            models.Index(fields=["state", "kind", "rank_cents", "finding"]),
        ]

    def __str__(self) -> str:
        return f"finding {self.finding_id}, {self.state}"


@receiver(chain.written, sender=Finding)
def queue_findings(rows: list[Finding], **signal: Any) -> None:
    Ticket.objects.bulk_create(
        Ticket(
            finding=finding,
            table=finding.chain,
            kind=finding.kind,
            # An unknown cost ranks just above those known to have cost nothing.
            rank_cents=1 if finding.cost_cents is None else finding.cost_cents,
        )
        for finding in rows
    )


class PitAction(Sealed):
    """Something that a pit boss did. It is sealed on the chain of the table that it concerns."""

    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        abstract = True


class Review(PitAction):
    finding = models.ForeignKey(Finding, models.PROTECT, related_name="reviews")
    state = models.CharField(max_length=12, choices=State)
    note = models.TextField(blank=True)

    class Meta(PitAction.Meta):
        ordering = ["link"]

    def __str__(self) -> str:
        return f"finding {self.finding_id} {self.state} by {self.by}"


class Dismissal(PitAction):
    """A pit boss has seen a refused step."""

    step = models.OneToOneField(RefusedStep, models.PROTECT, primary_key=True)

    def __str__(self) -> str:
        return f"step {self.step_id} seen by {self.by}"


class Proposal(PitAction):
    """A correction that has been asked for. Nothing is booked until a second person approves."""

    id = models.UUIDField(primary_key=True)  # made with the form, so a double click asks once
    round = models.ForeignKey(Round, models.PROTECT, related_name="proposals")
    follows = models.SmallIntegerField()  # how many corrections the round had when it was asked
    reason = models.TextField()
    change = models.JSONField()  # what a paigow.record.Correction changes: `void`, or the play

    def __str__(self) -> str:
        return f"correction of {self.round_id} asked by {self.by}"


class Decision(PitAction):
    proposal = models.OneToOneField(Proposal, models.PROTECT, primary_key=True)
    approved = models.BooleanField()
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        if self.approved:
            return "Approved"
        return "Withdrawn" if self.by == self.proposal.by else "Declined"


class Sample(PitAction):
    """A round drawn for a second look. It is hidden from its reviewer until they have looked."""

    round = models.OneToOneField(Round, models.PROTECT, primary_key=True)

    class Meta(PitAction.Meta):
        indexes = [*PitAction.Meta.indexes, models.Index(fields=["by", "at"])]

    def __str__(self) -> str:
        return f"{self.round_id} drawn for {self.by}"


class Look(PitAction):
    """What the reviewer saw on video; or, with nothing `seen`, why they could not look."""

    sample = models.OneToOneField(Sample, models.PROTECT, primary_key=True)
    seen = models.JSONField(null=True)  # a paigow.record.Record
    differences = models.SmallIntegerField()
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"second look at {self.sample_id}"
