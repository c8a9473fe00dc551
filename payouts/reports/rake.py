from dataclasses import replace

from django.template.defaultfilters import pluralize

from casino.models import Role
from payouts import figures
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Row, Sheet


class Rake(Report):
    name = "rake"
    url_name = "payouts:rake"
    title = "Rake"
    about = "Commission and fees, due and collected, apart from the house's own wagers."
    roles = (Role.ACCOUNTING, Role.PIT)
    groupings = ("table", "dealer", "day", "shift", "game", "banked")
    headline = ("rake", "commission", "collected", "fees_collected", "rounds")
    charted = "rake"
    apart = "banked"
    apart_title = "House-banked and player-banked play"

    def total(self, query: Query) -> Row:
        return figures.sheet_of(replace(query, by="banked"), figures.RAKE).total

    def on_screen(self, query: Query) -> Sheet:
        sheet = self.sheet(query)
        unused = {key for key in ("prepaid", "waived") if not sheet.total.cells[key]}
        sheet.columns = [column for column in sheet.columns if column.key not in unused]
        return sheet

    def sheet(self, query: Query) -> Sheet:
        sheet = figures.sheet_of(query, figures.RAKE)
        sheet.notes.append(
            "Rake is commission and fees collected. It goes into the tray, so it is already "
            "inside table win. The house's own wagers are what it won or lost before commission: "
            "as the bank, as a co-bank, and with its hand against a player bank."
        )
        if sheet.total.cells["prepaid"] or sheet.total.cells["waived"]:
            sheet.notes.append(
                "Prepaid commission is the part of what was due that winning wagers included. "
                "Waived commission is what a side bet freed a win from, so it was never due."
            )
        if count := figures.total_of(query, figures.UNCONFIRMED):
            sheet.caveats.append(
                f"Payment is not yet confirmed for {count:,} round{pluralize(count)}, "
                "counted here as paid correctly."
            )
        return sheet
