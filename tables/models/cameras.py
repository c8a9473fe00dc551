"""Nothing here is history. A reading becomes history in the step that seals it."""

from django.db import models

from tables.models.history import Table


class CameraSetup(models.Model):
    """What the pit has set for a table's camera, beyond its kind, which is `Table.camera`."""

    table = models.OneToOneField(Table, models.PROTECT, primary_key=True, related_name="+")
    view = models.JSONField(null=True)  # a tables.cameras.boxes.View
    token_digest = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001

    def __str__(self) -> str:
        return f"camera of {self.table_id}"


class StoredReading(models.Model):
    """What was read from one picture. The table's next round to be read clears it away."""

    key = models.CharField(max_length=32, unique=True)
    table = models.ForeignKey(Table, models.PROTECT, related_name="+")
    round_id = models.CharField(max_length=64)
    version = models.BigIntegerField()  # the table's, when the picture came
    content = models.JSONField()  # a paigow.readings.Reading

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"reading of {self.round_id}"
