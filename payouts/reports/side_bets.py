from collections import Counter
from dataclasses import replace
from datetime import date

from payouts.models import Account
from payouts.reports import figures
from payouts.reports.base import Query, Report
from payouts.reports.sheet import Column, Kind, Row, Sheet, add_up, share


class SideBets(Report):
    name = "side-bets"
    url_name = "payouts:side-bets"
    title = "Side bets"
    about = "What was staked on each side bet, and what the house kept."
    groupings = ("bet", "table", "dealer", "day", "shift", "game")
    filters = ("bet", "table", "dealer", "shift", "game")
    headline = ("side_win", "staked", "hold", "bets")
    charted = "side_win"

    def sheet(self, query: Query) -> Sheet:
        sheet = figures.sheet_of(query, figures.SIDE_BETS)
        sheet.columns = [*sheet.columns, Column("hold", "Win ÷ staked", Kind.SHARE)]
        for row in (*sheet.rows, sheet.total):
            row.cells["hold"] = share(row.cells["side_win"], row.cells["staked"])
        sheet.notes.append(
            "Amounts are those due, and what is paid out includes winning stakes. Meter prizes and "
            "seeding are in the progressive liability report."
        )
        return sheet


class Progressive(Report):
    name = "progressive"
    url_name = "payouts:progressive"
    title = "Progressive liability"
    about = "What the meters owe to players, and how that moved."
    groupings = ("day", "bet")
    filters = ("bet",)
    headline = ("closing", "contributions", "seeding", "jackpots")
    charted = "contributions"

    def sheet(self, query: Query) -> Sheet:
        moves = figures.sheet_of(query, figures.METER)
        owed = figures.ACCOUNTS[Account.METER]
        ever = figures.read(replace(query, first=date.min), [owed], "bet")
        closings = Counter({bet: sums[owed.key] for (bet,), sums in ever.items()})
        rows = moves.rows
        if query.by == "bet":
            still = closings.keys() - {row.cells["key"] for row in rows}
            rows += [Row({"key": bet, **add_up(moves.columns, []).cells}) for bet in sorted(still)]
        balance = closings.total()
        for row in reversed(rows):
            balance = _balance(row, closings[row.cells["key"]] if query.by == "bet" else balance)
        _balance(moves.total, closings.total())
        key, *moved = moves.columns
        columns = [key, Column("opening", "Opening"), *moved, Column("closing", "Closing")]
        return Sheet(columns, rows, moves.total)


def _balance(row: Row, closing: int) -> int:
    """Adds a row's closing and opening balances, and returns the opening one."""
    cells = row.cells
    opening: int = closing - cells["contributions"] - cells["seeding"] + cells["jackpots"]
    cells |= {"opening": opening, "closing": closing}
    return opening
