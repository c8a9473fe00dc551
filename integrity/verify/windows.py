"""Reads a chain a window of links at a time, so that every check shares one reading of a row."""

from collections import defaultdict
from collections.abc import Collection
from typing import Final, NamedTuple, TypeVar

from django.db.models import QuerySet

from casino.history.models import Link, Sealed
from integrity.unreadable import UNREADABLE
from integrity.verify.report import Verification

# How many links are in memory at once.
SIZE: Final = 300

S = TypeVar("S", bound=Sealed)


class Window(NamedTuple):
    links: list[Link]
    # By link number. A link with a row that cannot be read is left out.
    rows: dict[int, list[Sealed]]

    def of(self, model: type[S]) -> list[S]:
        return [row for rows in self.rows.values() for row in rows if type(row) is model]


def read(report: Verification, links: list[Link], models: Collection[type[Sealed]]) -> Window:
    """`links` are of one chain, in order, and `models` are those that it has rows of."""
    return Window(links, _rows(report, links, models))


def _rows(
    report: Verification, links: list[Link], models: Collection[type[Sealed]]
) -> dict[int, list[Sealed]]:
    rows: dict[int, list[Sealed]] = defaultdict(list, {link.number: [] for link in links})
    within = {"chain": links[0].chain, "link__range": (links[0].number, links[-1].number)}
    for model in models:
        try:
            for row in QuerySet[Sealed, Sealed](model).filter(**within).order_by():
                rows[row.link].append(row)
        except UNREADABLE as error:
            if len(links) > 1:
                singly = (_rows(report, [link], models) for link in links)
                return {number: found for one in singly for number, found in one.items()}
            report.add_at(links[0], f"its {model._meta.verbose_name} cannot be read: {error}")
            return {}
    return rows
