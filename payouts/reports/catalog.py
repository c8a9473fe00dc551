"""The accountant's reports, in the order of their tabs and of the daily pack."""

from casino.models import House
from payouts.reports.base import Report
from payouts.reports.rake import Rake

REPORTS: tuple[type[Report], ...] = (Rake,)


def for_role(role: str, house: House) -> list[type[Report]]:
    return [
        report
        for report in REPORTS
        if role in report.roles and (house.chip_counts or not report.needs_chip_counts)
    ]
