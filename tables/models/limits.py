from django.db import models

from casino.history.models import Sealed
from paigow.table_limits import Posted
from tables.models.history import Table


class LimitChange(Sealed):
    """A pit boss's decision on a table's limits. `Table.limits` is a copy of the latest."""

    table = models.ForeignKey(Table, models.PROTECT, related_name="limit_changes")
    content = models.JSONField()  # a paigow.table_limits.Posted
    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        ordering = ["link"]

    def __str__(self) -> str:
        return f"limits of {self.table_id}"

    @property
    def posted(self) -> Posted:
        return Posted.read(self.content)
