"""The ratings and the cash log, as reports."""

from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django.urls import reverse

from casino.models import Role
from payouts.query import Query
from payouts.reports.base import Report
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up
from pit.desk import cash, ratings
from pit.desk.directory import Directory, Who
from players import cards
from players.models import Thresholds, share_cents

TEXT = ColumnKind.TEXT
FLAG_BADGES = {"log": "warning", "ctr": "error"}
_PLAY = (
    Column("minutes", "Minutes", ColumnKind.COUNT),
    Column("hands", "Hands", ColumnKind.COUNT),
    Column("wagered", "Main wagers"),
    Column("average_bet", "Average bet"),
    Column("theoretical", "Theoretical loss"),
    Column("actual", "Actual"),
    Column("comps", "Comps earned"),
)
_NAME = Column("name", "Name", TEXT)
_WHERE = (
    Column("player", "Player", TEXT),
    _NAME,
    Column("table", "Table", TEXT),
    Column("at", "Time", ColumnKind.TIME),
)
_CASH_IN = Column("cash_in", "Cash in")


@dataclass
class _Sums:
    who: Who | None = None
    first: ratings.Played | None = None
    seconds: float = 0
    hands: int = 0
    wagered: int = 0
    theoretical: float = 0
    actual: int = 0
    comps: float = 0
    cash_in: int = 0

    def add(self, one: ratings.Played, comp_rate: int) -> None:
        self.who, self.first = one.who, self.first or one
        self.seconds += one.seconds
        self.hands += one.hands
        self.wagered += one.wagered_cents
        self.theoretical += one.theoretical_cents
        self.actual += one.actual_cents
        self.comps += one.theoretical_cents * comp_rate

    def cells(self) -> dict[str, Any]:
        return {
            "minutes": round(self.seconds / 60),
            "hands": self.hands,
            "wagered": self.wagered,
            "average_bet": _average(self.wagered, self.hands),
            "theoretical": round(self.theoretical),
            "actual": self.actual,
            "comps": max(share_cents(self.comps, 1), 0),
            "cash_in": self.cash_in,
        }


class Ratings(Report):
    name = "players"
    url_name = "desk:ratings"
    title = "Player ratings"
    about = "From each player's real wagers, as they stand after corrections."
    empty = "No player with a card or a name played in these days."
    roles = (Role.PIT, Role.ACCOUNTING)
    groupings = ("player", "day", "visit", "round")
    filters = ("player", "table", "visit")
    headline = ("hands", "average_bet", "theoretical", "actual", "comps")
    charted = "theoretical"

    def to_date(self, query: Query) -> dict[str, Row]:
        return {}  # a year of every wager is too much to add up for each page

    def sheet(self, query: Query) -> Sheet:
        directory, wanted = Directory(query.first, query.last), _player_of(query)
        rate_on = cache(lambda day: Thresholds.on(day).comp_rate)
        groups: dict[tuple[Any, ...], _Sums] = defaultdict(_Sums)
        for one in ratings.played(query, directory):
            if wanted in ("", one.who.key) and query.filters.get("visit") in (None, one.visit):
                groups[_group(query.by, one.who, one.day, one)].add(one, rate_on(one.day))
        has_cash = query.by in ("player", "day") and "visit" not in query.filters
        found = cash.find(directory, query.first, query.last, self.reader)
        for bought in found.bought if has_cash else ():
            who, buy_in = bought.who, bought.buy_in
            is_wanted = wanted in ("", who.key) and query.filters.get("table") in (
                None,
                buy_in.table,
            )
            if bought.cash_cents and is_wanted and not who.is_nameless:
                sums = groups[_group(query.by, who, buy_in.day)]
                sums.who, sums.cash_in = who, sums.cash_in + bought.cash_cents
        in_order = sorted(groups) if query.by in ("player", "day") else list(groups)
        rows = [_row(query, key[0], groups[key]) for key in in_order]
        about = {"player": (_NAME,), "day": ()}.get(query.by, _WHERE)
        columns = [query.key_column, *about, *_PLAY, *([_CASH_IN] if has_cash else [])]
        total = add_up(columns, rows)
        total.cells["average_bet"] = _average(total.cells["wagered"], total.cells["hands"])
        total.links = _to_rounds(query) if rows and query.by != "round" else {}
        note = (
            "Theoretical loss is each wager times its edge under the round's own rules, side bets "
            "and banking included. Actual is from the player's side, so a loss is negative."
        )
        return Sheet(columns, rows, total, [note], query.caveats + found.caveats)


class CashLog(Report):
    name = "cash"
    url_name = "desk:cash-report"
    title = "Cash log"
    about = "Each player's cash buy-ins, added up over a gaming day and all tables."
    empty = "No cash buy-in was recorded in these days."
    roles = (Role.PIT, Role.ACCOUNTING, Role.CAGE)
    filters = ("player",)
    headline = ("cash_in",)

    def to_date(self, query: Query) -> dict[str, Row]:
        return {}

    def sheet(self, query: Query) -> Sheet:
        found = cash.find(Directory(query.first, query.last), query.first, query.last, self.reader)
        wanted, thresholds_on, rows = _player_of(query), cache(Thresholds.on), []
        for one in cash.by_player_day(found.bought):
            if wanted in ("", one.who.key):
                flag = thresholds_on(one.day).cash_flag(one.cash_cents)
                cells = {"player": one.who.key, "name": one.who.name, "day": one.day}
                cells |= {"tables": one.tables, "cash_in": one.cash_cents, "flag": flag}
                links = dict.fromkeys(("player", "cash_in"), cash_sheet_url(one.day, one.who.key))
                rows.append(Row(cells, links, {"flag": FLAG_BADGES[flag]} if flag else {}))
        columns = [
            *_WHERE[:2],
            Column("day", "Gaming day", ColumnKind.DAY),
            Column("tables", "Tables", TEXT),
            _CASH_IN,
            Column("flag", "Flag", TEXT),
        ]
        note = "“log” has reached the house's log, and “ctr” needs a currency transaction report."
        return Sheet(columns, rows, add_up(columns, rows), [note], found.caveats)


def cash_sheet_url(day: date, key: str) -> str:
    return f"{reverse('desk:cash-sheet')}?{urlencode({'day': day, 'player': key})}"


def _player_of(query: Query) -> str:
    typed = query.filters.get("player", "")
    return holder.card if (holder := cards.holder(typed)) else typed


def _group(by: str, who: Who, day: date, one: ratings.Played | None = None) -> tuple[Any, ...]:
    if one and by in ("visit", "round"):
        return (one.visit if by == "visit" else one.round_id, who.key)
    return (day if by == "day" else who.key,)


def _row(query: Query, key: str | date | datetime, sums: _Sums) -> Row:
    row = Row({"key": key} | sums.cells())
    if sums.who and query.by != "day":
        row.cells |= {"player": sums.who.key, "name": sums.who.name}
        query = query.only(player=sums.who.key)
    if sums.first:
        row.cells |= {"table": sums.first.table, "at": sums.first.at}
    if query.by == "round":
        row.links["key"] = reverse("pit:round", args=[key])
        return row
    part = query.within(key)
    if query.by == "visit" and sums.first:
        part = part.only(sums.first.day)
    row.links = _to_rounds(part) if sums.first else {}
    row.links["key"] = part.url(Ratings.url_name, "round" if query.by == "visit" else "visit")
    if sums.cash_in:
        theirs = {name: text for name, text in part.filters.items() if name in CashLog.filters}
        row.links["cash_in"] = replace(part, filters=theirs).url(CashLog.url_name)
    return row


def _to_rounds(query: Query) -> dict[str, str]:
    return dict.fromkeys((column.key for column in _PLAY), query.url(Ratings.url_name, "round"))


def _average(wagered_cents: int, hands: int) -> int:
    return (2 * wagered_cents + hands) // (2 * hands) if hands else 0
