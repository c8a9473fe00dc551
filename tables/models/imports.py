"""A checked file on its way into the books. The rounds that it books are history, but not this."""

import uuid

from django.db import models
from django.utils import timezone


class Import(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=200)  # of its file
    digest = models.CharField(max_length=64, blank=True)  # of its file's content
    by = models.CharField(max_length=80, blank=True)  # a pit boss; blank for the command
    made_at = models.DateTimeField(default=timezone.now)
    # Set once all of it is stored. Until then it has booked nothing, and it never will if cut off.
    is_begun = models.BooleanField(default=False)
    # Whoever is booking it renews this. After it, the import counts as cut off.
    lease_until = models.DateTimeField(default=timezone.now)
    first_day = models.DateField()  # the earliest gaming day that it books on

    total = models.PositiveIntegerField()  # of the records that it has to book
    position = models.PositiveIntegerField(default=0)  # how many of those are dealt with
    rounds = models.PositiveIntegerField(default=0)
    payments = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def unfinished(cls) -> "models.QuerySet[Import]":
        begun = cls.objects.filter(is_begun=True, position__lt=models.F("total"))
        return begun.order_by("made_at")


class ImportPart(models.Model):
    """Some of an import's records, kept until they are booked so that anyone can finish it."""

    of = models.ForeignKey(Import, models.CASCADE, related_name="parts")
    start = models.PositiveIntegerField()  # the position of its first record
    end = models.PositiveIntegerField()  # the position after its last
    content = models.BinaryField()  # see `tables.imports.parts`

    def __str__(self) -> str:
        return f"records {self.start} to {self.end}"


class UnbookedRound(models.Model):
    """A round that passed its file's check, but that the books refused when its turn came."""

    of = models.ForeignKey(Import, models.PROTECT, related_name="unbooked")
    place = models.CharField(max_length=200)  # in the file, such as "line 7"
    round_id = models.CharField(max_length=64)
    table = models.CharField(max_length=64)
    day = models.DateField()
    record = models.TextField()  # one line of JSON, which can be imported again
    code = models.CharField(max_length=40)
    reason = models.TextField()
    # By the pit boss who dealt with it.
    resolved_by = models.CharField(max_length=80, blank=True)
    resolved_at = models.DateTimeField(null=True)
    resolution = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.round_id
