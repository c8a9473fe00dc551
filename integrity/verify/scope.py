"""How much of history a verification covers: all of it, or what came after some heads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self, TypeVar

from django.db.models import Max, QuerySet

from casino.history.models import Link, Sealed
from integrity.verify.heads import Head

S = TypeVar("S", bound=Sealed)


class Scope(NamedTuple):
    # For each chain that has new links, the last link that is not new. None if all is checked.
    after: dict[str, int] | None = None

    @classmethod
    def since(cls, heads: Sequence[Head]) -> Self:
        """A chain that has no head among them is new from its start."""
        known = {head.chain: head.number for head in sorted(heads)}
        ends = Link.objects.values_list("chain").annotate(Max("number")).order_by("chain")
        return cls({name: known.get(name, 0) for name, end in ends if end != known.get(name)})

    @property
    def is_whole(self) -> bool:
        return self.after is None

    def rows(self, rows: QuerySet[S]) -> Iterator[QuerySet[S]]:
        """Those of `rows` that it covers, in one or more batches."""
        if self.after is None:
            yield rows
        for name, number in (self.after or {}).items():
            yield rows.filter(chain=name, link__gt=number)

    def of_chain(self, rows: QuerySet[S], name: str) -> QuerySet[S]:
        """As `rows`, where they are all of one chain."""
        if self.after is None:
            return rows
        return (
            rows.filter(chain=name, link__gt=self.after[name])
            if name in self.after
            else rows.none()
        )
