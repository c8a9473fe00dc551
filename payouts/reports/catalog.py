"""The accountant's reports, in the order of their tabs and of the daily pack."""

from casino.models import House
from casino.roles import with_auditor
from payouts.reports.base import Report
from payouts.reports.drop_check import DropAgainstBuyIns
from payouts.reports.hold import HoldReview
from payouts.reports.journal import Journal
from payouts.reports.rake import Rake
from payouts.reports.registers import Corrections, Drops, FillsAndCredits, Tax
from payouts.reports.side_bets import Progressive, SideBets
from payouts.reports.table_win import Master, Variance
from payouts.reports.tips import Tips

REPORTS: tuple[type[Report], ...] = (
    Rake,
    Master,
    Variance,
    HoldReview,
    FillsAndCredits,
    Drops,
    DropAgainstBuyIns,
    SideBets,
    Progressive,
    Tips,
    Tax,
    Corrections,
    Journal,
)


def for_role(role: str, house: House) -> list[type[Report]]:
    return [
        report
        for report in REPORTS
        if role in with_auditor(report.roles)
        and (house.chip_counts or not report.needs_chip_counts)
    ]
