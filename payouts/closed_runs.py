"""A closed day never changes, so what is worked out from closed days is worked out once.

That keeps a month or a year to date as quick as a day. It is kept only in the process's memory,
where nobody can edit it, and where no later release can find it.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, Final, TypeVar

from django.db.models import Subquery

from casino.history import chain
from payouts.models import ClosedDay
from payouts.query import Query

T = TypeVar("T")

_ONE_DAY: Final = timedelta(days=1)


def over(query: Query, work: Callable[..., T], *arguments: Hashable) -> Iterator[T]:
    """`work(part, *arguments)` for each part of the query's days. Never change what it gives.

    Whole closed months are a part of their own, so that closing a day costs only its month again.
    """
    first = query.first
    seal = chain.own_link().values("digest")
    latest = ClosedDay.objects.order_by("-day").values_list("day", Subquery(seal))[:32]
    if query.first < query.last and (closings := list(latest)):
        through = min(closings[0][0], query.last)
        month_before = max(through.replace(day=1), date.min + _ONE_DAY) - _ONE_DAY
        for last in (month_before, through):
            if first <= last:
                closing = min(one for one in closings if one[0] >= last)
                part = replace(query, first=first, last=last)
                yield _once(_Run(repr(part), closing, part), work, *arguments)
                first = last + _ONE_DAY
    if first <= query.last:
        yield work(replace(query, first=first), *arguments)


@dataclass(frozen=True)
class _Run:
    name: str
    closing: Hashable  # by its hash: a restored house may close the same days with other figures
    query: Query = field(compare=False)


@lru_cache(maxsize=512)
def _once(run: _Run, work: Callable[..., Any], *arguments: Hashable) -> Any:
    return work(run.query, *arguments)
