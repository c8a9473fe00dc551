from django.db import models


class Link(models.Model):
    """One link of a hash chain: it covers the rows that one command wrote, and the link before."""

    chain = models.CharField(max_length=64)
    number = models.BigIntegerField()
    subject = models.CharField(max_length=100)  # what to call it if it is damaged
    key_id = models.CharField(max_length=16)
    digest = models.CharField(max_length=64)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["chain", "number"], name="one_link_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.chain}:{self.number}:{self.digest}"


class Sealed(models.Model):
    """A row of history. `chain.seal` writes it, and triggers refuse to change or delete it.

    Every column is hashed except an automatic id and nulls. So a column added after a release must
    be nullable, a column's name is for ever, and JSON must hold no floats.
    """

    chain = models.CharField(max_length=64, editable=False)
    link = models.BigIntegerField(editable=False)

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["chain", "link"])]
