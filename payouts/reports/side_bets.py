from collections import Counter
from dataclasses import replace
from datetime import date, timedelta

from payouts import figures
from payouts.figures import LIABILITY, RESERVE
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up, share

_OPENING, _CLOSING = Column("opening", "Opening"), Column("closing", "Closing")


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
        sheet.columns = [*sheet.columns, Column("hold", "Win ÷ staked", ColumnKind.SHARE)]
        for row in (*sheet.rows, sheet.total):
            row.cells["hold"] = share(row.cells["side_win"], row.cells["staked"])
        sheet.notes.append(
            "Amounts are those due, and what is paid out includes winning stakes. Meter prizes and "
            "seeding are in the progressive liability report. Side bets that players banked are "
            "not the house's, and are left out."
        )
        return sheet


class Progressive(Report):
    name = "progressive"
    url_name = "payouts:progressive"
    title = "Progressive liability"
    about = "What the meters owe to players, and how that moved."
    empty = "No meter moved on these days."
    groupings = ("day", "bet")
    filters = ("bet",)
    headline = ("closing", "contributions", "seeding", "jackpots")
    charted = "contributions"

    def total(self, query: Query) -> Row:
        return self.sheet(replace(query, by="bet")).total

    def sheet(self, query: Query) -> Sheet:
        adjusted = [figures.ADJUSTED] if figures.read(query, [figures.ADJUSTED]) else []
        sheet = figures.sheet_of(query, [*figures.METER, *adjusted])
        ever = figures.read(replace(query, first=date.min), [LIABILITY, RESERVE], "day", "bet")
        closings: Counter[str] = Counter()
        for (_, bet), sums in ever.items():
            closings[bet] += sums[LIABILITY.key]
        # A balance is the sum of all that moved since the first meter was seeded.
        begun = min((day for day, _ in ever), default=query.first)

        if query.by == "bet":
            idle = sorted(closings.keys() - {row.cells["key"] for row in sheet.rows})
            sheet.rows += [Row({"key": bet, **add_up(sheet.columns, []).cells}) for bet in idle]
        closing = closings.total()
        for row in reversed(sheet.rows):
            key = row.cells["key"]
            _balance(row, closings[key] if query.by == "bet" else closing, query.within(key), begun)
            closing = row.cells["opening"]
        _balance(sheet.total, closings.total(), query, begun)
        key_column, *moves = sheet.columns
        sheet.columns = [key_column, _OPENING, *moves, _CLOSING]
        if any(sums[RESERVE.key] for sums in ever.values()):
            sheet.columns.append(Column(RESERVE.key, "Of which in reserve"))
            for row in (*sheet.rows, sheet.total):
                period = query if row is sheet.total else query.within(row.cells["key"])
                row.cells[RESERVE.key] = sum(
                    sums[RESERVE.key]
                    for (day, bet), sums in ever.items()
                    if day <= period.last and period.filters.get("bet", bet) == bet
                )
        return sheet


def _balance(row: Row, closing: int, period: Query, begun: date) -> None:
    """Adds a row's two balances, each of which opens to every round up to then."""
    cells = row.cells
    added = cells["contributions"] + cells["seeding"] + cells.get("adjusted", 0)
    cells["opening"] = closing - added + cells["jackpots"]
    cells["closing"] = closing
    if cells["opening"]:
        eve = period.first - timedelta(days=1)
        row.links["opening"] = LIABILITY.url(replace(period, first=begun, last=eve))
    if closing:
        row.links["closing"] = LIABILITY.url(replace(period, first=begun))
