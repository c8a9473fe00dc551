"""Pages of a long list. Django's paginator counts the whole list first; this never does."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db.models import Model, QuerySet
from django.http import HttpRequest

PAGE_SIZE = 25
LAST_PAGE = 9999

M = TypeVar("M", bound=Model)


@dataclass(frozen=True)
class Page(Generic[M]):
    rows: list[M]
    number: int
    has_next: bool


def page_of(rows: QuerySet[M], request: HttpRequest) -> Page[M]:
    try:
        number = min(max(int(request.GET.get("page", "")), 1), LAST_PAGE)
    except ValueError:
        number = 1
    start = (number - 1) * PAGE_SIZE
    found = list(rows[start : start + PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], number, len(found) > PAGE_SIZE)
