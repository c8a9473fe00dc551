from casino.models import Role
from payouts import figures
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Sheet


class Tips(Report):
    name = "tips"
    url_name = "payouts:tips"
    title = "Tips"
    about = "Bets that players made for the dealer, and what the dealers won by them."
    empty = "No bet for a dealer won or lost on these days."
    roles = (Role.ACCOUNTING, Role.PIT)
    groupings = ("dealer", "shift", "day", "table", "game")
    filters = ("table", "dealer", "shift", "game")
    headline = ("tips", "tips_bet", "tip_bets", "tip_wins")
    charted = "tips"
    apart = "shift"
    apart_title = "Tips by shift"

    def sheet(self, query: Query) -> Sheet:
        sheet = figures.sheet_of(query, figures.TIPS)
        sheet.notes.append(
            "A winning bet gives the dealer its stake and its winnings, after any commission. A "
            "bet that pushed or was returned is not counted. Amounts are those due, and go to the "
            "dealer who settled the round. Chips handed straight to a dealer are not recorded."
        )
        return sheet
