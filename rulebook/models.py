from django.db import models

from casino.history.models import Sealed
from paigow.rules import RuleSet
from tables.models import RuleVersion, Table, stored_rules


class Draft(models.Model):
    """A rule set being worked on. Each state that it has been in is a `Revision`."""

    class State(models.TextChoices):
        OPEN = "open"
        PUBLISHED = "published"
        DISCARDED = "discarded"

    # What it was copied from. An imported file has no origin.
    origin = models.ForeignKey(RuleVersion, models.PROTECT, null=True, related_name="+")
    rules = models.ForeignKey(RuleVersion, models.PROTECT, related_name="drafts")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)

    def __str__(self) -> str:
        return f"draft {self.pk}"

    @property
    def rule_set(self) -> RuleSet:
        return stored_rules(self.rules_id)

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN


class RulesEvent(Sealed):
    rules = models.ForeignKey(RuleVersion, models.PROTECT, related_name="%(class)ss")
    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        abstract = True
        ordering = ["-link"]

    @property
    def rule_set(self) -> RuleSet:
        return stored_rules(self.rules_id)


class Revision(RulesEvent):
    """One thing that an administrator did to a draft, with the rules that it left."""

    draft = models.ForeignKey(Draft, models.PROTECT, related_name="revisions")
    what = models.TextField()

    def __str__(self) -> str:
        return self.what


class Publication(RulesEvent):
    """A pit boss putting a rule set on one table."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="publications")
    replaced = models.ForeignKey(RuleVersion, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Published to {self.table_id}."
