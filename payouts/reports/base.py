"""What a report is. Any app may define one, and serve it with `payouts.views.reports.page`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, ClassVar, Self, TypeAlias
from urllib.parse import urlencode

from django.urls import reverse

from casino.models import Role, Staff
from casino.roles import hidden_round
from payouts.models.ledger import FILED_BY, Filed
from payouts.reports.sheet import Column, ColumnKind, Row, Sheet

# Told how much is done, and of how much.
Progress: TypeAlias = Callable[[int, int], None]

# What a report can be grouped or filtered by.
LABELS = {
    "table": "Table",
    "dealer": "Dealer",
    "day": "Day",
    "shift": "Shift",
    "game": "Game",
    "banked": "Banked by",
    "bet": "Bet",
    "account": "Account",
    "table-day": "Table and day",
    "figure": "Figure",
    "for": "For the closed day",
}


@dataclass(frozen=True)
class Query:
    """Gaming days, both ends included; a grouping; and filters, none of them blank."""

    first: date
    last: date
    by: str = ""
    filters: Mapping[str, str] = field(default_factory=dict)
    hidden_round: str | None = None  # kept from its reader, so it is in no row and no sum

    def filed(self) -> dict[str, str]:
        """The filters that bookings are filed by."""
        return {name: value for name, value in self.filters.items() if name in FILED_BY}

    def where(self) -> dict[str, Any]:
        """Lookups for rows that are filed as bookings are."""
        return {"day__range": (self.first, self.last), **self.filed()}

    def has_day(self, day: date) -> bool:
        return self.first <= day <= self.last

    def covers(self, row: Filed) -> bool:
        filed = all(getattr(row, name) == value for name, value in self.filters.items())
        return filed and self.has_day(row.day)

    def only(self, day: date | None = None, **filters: str) -> Self:
        """A part of this query."""
        first, last = day or self.first, day or self.last
        return replace(self, first=first, last=last, filters={**self.filters, **filters})

    def within(self, key: Any) -> Self:
        """The part of this query that the row for `key` covers."""
        return self.only(**{self.by: key})

    def parameters(self) -> dict[str, str]:
        period = {"from": self.first.isoformat(), "to": self.last.isoformat()}
        return period | ({"by": self.by} if self.by else {}) | dict(self.filters)

    def url(self, name: str, by: str = "") -> str:
        """The page of the report with this URL name, for the same days and filters."""
        return f"{reverse(name)}?{urlencode(replace(self, by=by).parameters())}"

    @property
    def key_column(self) -> Column:
        return Column(
            "key", LABELS[self.by], ColumnKind.DAY if self.by == "day" else ColumnKind.TEXT
        )

    @property
    def caveats(self) -> list[str]:
        """The same words whether or not the round adds to a figure, or they would tell of it."""
        if not self.hidden_round:
            return []
        return [
            f"Left out: round {self.hidden_round}, until you have filed your second look at it."
        ]

    @property
    def period(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


class Report(ABC):
    name: ClassVar[str]  # for files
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
    needs_chip_counts: ClassVar[bool] = False

    def __init__(
        self, reader: Staff | None = None, progress: Progress = lambda done, of: None
    ) -> None:
        """With no `reader`, as for a command or the daily pack, nothing is kept back."""
        self.reader, self.progress = reader, progress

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
            row = self.total(period)
            rows[f"{label} (partial)" if row.is_partial else label] = row
            # A sum that opens to nothing finer opens to this same report, for its own days.
            url = period.url(self.url_name, query.by)
            row.links = {key: url for key, value in row.cells.items() if value} | row.links
        return rows

    def total(self, query: Query) -> Row:
        """Every grouping gives the same total, so this takes one with few rows."""
        return self.sheet(replace(query, by="table") if "table" in self.groupings else query).total
