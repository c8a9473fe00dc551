from dataclasses import dataclass
from typing import Self

from django.utils import timezone

from casino.models import House
from payouts import days
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Row, Sheet


@dataclass
class Printout:
    """A sheet, with the heading and notes that an exported copy needs."""

    title: str
    heading: dict[str, str]
    sheet: Sheet
    to_date: list[Row]
    charted: str = ""

    @classmethod
    def of(cls, report: Report, query: Query) -> Self:
        sheet = report.sheet(query)
        if not sheet.rows:
            sheet.notes.insert(0, report.empty)
        to_date = [sheet.labelled(label, row) for label, row in report.to_date(query).items()]
        return cls(report.title_for(query), _heading(report, query), sheet, to_date, report.charted)

    @property
    def notes(self) -> list[str]:
        return [*self.sheet.caveats, *self.sheet.notes]

    @property
    def total(self) -> Row:
        return self.sheet.labelled("Total", self.sheet.total)


def _heading(report: Report, query: Query) -> dict[str, str]:
    return {
        "Property": House.get().name,
        "Period": f"{query.period} ({'closed' if days.is_closed(query.last) else 'not closed'})",
        "Filters": report.filters_of(query) or "None",
        "Made": f"{timezone.localtime():%Y-%m-%d %H:%M %Z}",
    }
