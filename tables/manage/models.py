from typing import ClassVar

from django.db import models

from payouts.models import Sealed


class Change(Sealed):
    """One change to a person, a table or the property. It never holds a secret."""

    class Of(models.TextChoices):
        STAFF = "staff"
        TABLE = "table"
        PROPERTY = "property"

    NEW_SECRET: ClassVar = {"pin": "New PIN.", "password": "New password."}

    of = models.CharField(max_length=8, choices=Of)
    subject = models.CharField(max_length=80, blank=True)  # a username or a table's code
    what = models.TextField()
    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        ordering = ["-link"]

    def __str__(self) -> str:
        return self.what
