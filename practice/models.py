from datetime import datetime, timedelta

from django.db import models

from casino.models import Staff
from paigow import catalog
from paigow.rules import RuleSet
from tables.models import RuleVersion, stored_rules


class Drill(models.Model):
    """A run of questions of one kind, under one table's rules."""

    class Kind(models.TextChoices):
        SET = "set", "Set the house way"
        PAY = "pay", "Pay the table"

    staff = models.ForeignKey(Staff, models.PROTECT, related_name="drills")
    kind = models.CharField(max_length=8, choices=Kind)
    # Null in a house that has no table yet, which drills on the standard game.
    rules = models.ForeignKey(RuleVersion, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.staff}: {self.get_kind_display()}"

    @property
    def rule_set(self) -> RuleSet:
        return stored_rules(self.rules_id) if self.rules_id else catalog.game("standard")


class Question(models.Model):
    """One hand to set, or one table to pay. Its clock starts when the server deals it."""

    drill = models.ForeignKey(Drill, models.CASCADE, related_name="questions")
    number = models.PositiveSmallIntegerField()
    record = models.JSONField()  # a round record, before the dealer's part in it
    rule = models.TextField(blank=True)  # a house-way rule's sentence, or a pay topic's code
    asked_at = models.DateTimeField(db_index=True)
    due_at = models.DateTimeField()
    answer = models.JSONField(default=dict)
    took = models.DurationField(null=True)  # null until it is answered
    right = models.BooleanField(default=False)  # and in time

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["drill", "number"], name="one_question_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.drill} #{self.number}"

    @property
    def allowed(self) -> timedelta:
        return self.due_at - self.asked_at

    @property
    def late(self) -> bool:
        return self.took is not None and self.took > self.allowed

    def left_at(self, now: datetime) -> timedelta:
        return max(self.due_at - now, timedelta())
