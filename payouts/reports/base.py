"""What a report is. Any app may define one, and serve it with `payouts.views.reports.page`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import ClassVar, TypeAlias

from django.conf import settings

from casino.models import Role, Staff
from casino.roles import hidden_round
from payouts import closed_runs
from payouts.query import LABELS, Query
from payouts.sheet import Row, Sheet

# Told how much is done, and of how much.
Progress: TypeAlias = Callable[[int, int], None]

_BY_NAME: dict[str, type["Report"]] = {}


class Report(ABC):
    name: ClassVar[str]  # for files and jobs. Jobs' rows hold it, so it never changes
    url_name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]
    empty: ClassVar[str] = "Nothing was booked for these days and filters."
    roles: ClassVar[tuple[Role, ...]] = (Role.ACCOUNTING,)
    groupings: ClassVar[tuple[str, ...]] = ()  # the first is the default
    filters: ClassVar[tuple[str, ...]] = ("table", "dealer", "shift", "game", "banked")
    headline: ClassVar[tuple[str, ...]] = ()  # columns whose totals head the page
    charted: ClassVar[str] = ""  # a column of money
    apart: ClassVar[str] = ""  # a grouping that the page always shows as well
    apart_title: ClassVar[str] = ""
    needs_chip_counts: ClassVar[bool] = False

    def __init__(
        self, reader: Staff | None = None, progress: Progress = lambda done, of: None
    ) -> None:
        """With no `reader`, as for a command or the daily pack, nothing is kept back."""
        self.reader, self.progress = reader, progress

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            _BY_NAME[cls.name] = cls

    @staticmethod
    def named(name: str) -> "type[Report]":
        return Report.every()[name]

    @staticmethod
    def every() -> "dict[str, type[Report]]":
        """The reports of every app, by name."""
        import_module(settings.ROOT_URLCONF)  # every report has a page, so this defines them all
        return _BY_NAME

    def hidden_round(self) -> str | None:
        return hidden_round(self.reader)

    @abstractmethod
    def sheet(self, query: Query) -> Sheet: ...

    def on_screen(self, query: Query) -> Sheet:
        """What the page shows, if that is less than an export holds."""
        return self.sheet(query)

    def title_for(self, query: Query) -> str:
        return f"{self.title} by {LABELS[query.by].lower()}" if query.by else self.title

    def choices(self, name: str) -> dict[str, str] | None:
        """The values of a filter that only this report has, with their labels."""
        return None

    def filters_of(self, query: Query) -> str:
        """In words, for a heading."""
        return "; ".join(
            f"{LABELS[name]}: {(self.choices(name) or {}).get(value, value)}"
            for name, value in query.filters.items()
        )

    def is_long(self, query: Query) -> bool:
        """Whether an export should run as a job."""
        return (query.last - query.first).days > 62

    def to_date(self, query: Query) -> dict[str, Row]:
        """The totals of the period's last day, and of its month and its year up to then."""
        last = query.last
        starts = {
            f"Day {last}": last,
            "Month to date": last.replace(day=1),
            "Year to date": last.replace(month=1, day=1),
        }
        rows = {}
        for label, first in starts.items():
            period = replace(query, first=first)
            row = self.total(replace(period, only_total=True))
            rows[f"{label} (partial)" if row.is_partial else label] = row
            # A sum with no drill-down links to this same report, for its own days.
            url = period.url(self.url_name, query.by)
            row.links = {key: url for key, value in row.cells.items() if value} | row.links
        return rows

    def total(self, query: Query) -> Row:
        """Every grouping gives the same total, so this takes one with few rows."""
        return self.sheet(replace(query, by="table") if "table" in self.groupings else query).total

    def total_by_adding(self, query: Query) -> Row:
        """For `total`, in a report whose total for any days is the sum of each day's."""
        parts = list(closed_runs.over(query, _total_of, type(self)))
        cells = {}
        for key in parts[0].cells:
            amounts = [part.cells[key] for part in parts]
            cells[key] = None if None in amounts else sum(amounts)
        return Row(cells, is_partial=any(part.is_partial for part in parts))


def _total_of(query: Query, kind: type[Report]) -> Row:
    return kind().sheet(query).total
