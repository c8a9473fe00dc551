from django.db import models

from casino.db.plentiful import Plentiful


class Link(Plentiful):
    """One link of a hash chain: it covers the rows of one transaction, and the link before."""

    chain = models.CharField(max_length=64)
    number = models.BigIntegerField()
    subject = models.CharField(max_length=100)  # what to call it if it is damaged
    key_id = models.CharField(max_length=16)
    digest = models.CharField(max_length=64)

    class Meta:
        app_label = "payouts"  # whose first migration made its table
        constraints = [
            models.UniqueConstraint(fields=["chain", "number"], name="one_link_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.chain}:{self.number}:{self.digest}"


class Sealed(Plentiful):
    """A row of history. `chain.seal` writes it, and triggers refuse to change or delete it.

    Every column is hashed except an automatic id and nulls. So a column added after a release must
    be nullable, a column's name is for ever, and JSON must hold no floats.
    """

    chain = models.CharField(max_length=64, editable=False)
    link = models.BigIntegerField(editable=False)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["chain", "link"])]


class Change(Sealed):
    """One change to a person, a table or the property. It never holds a secret."""

    class Of(models.TextChoices):
        STAFF = "staff"
        TABLE = "table"
        PROPERTY = "property"

    of = models.CharField(max_length=8, choices=Of)
    subject = models.CharField(max_length=80, blank=True)  # a username or a table's code
    what = models.TextField()
    by = models.CharField(max_length=80)
    at = models.DateTimeField()

    class Meta(Sealed.Meta):
        ordering = ["-link"]

    def __str__(self) -> str:
        return self.what
