"""Which days and bookings a report, a reconciliation or a close is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any, Self
from urllib.parse import urlencode

from django.urls import reverse

from payouts.models.ledger import FILED_BY, Filed
from payouts.sheet import Column, ColumnKind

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
    "player": "Player",
    "visit": "Visit",
    "round": "Round",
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
    only_total: bool = False  # no row is wanted, so closed days may be lumped together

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
        """Shown even if the hidden round adds nothing, so that the note gives no hint of it."""
        if not self.hidden_round:
            return []
        return [
            f"Left out: round {self.hidden_round}, until you have filed your second look at it."
        ]

    @property
    def period(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"
