"""What the pit must hear about players. No tablet shows any of it."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import accumulate
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from paigow.money import chips, dollars
from payouts.models import BuyIn
from pit.desk import cash, jackpots
from pit.desk.directory import Directory, Entered, visits
from pit.desk.reports import cash_sheet_url
from players.models import Naming, Player, SeenAlert, Thresholds, TurnedAway, folded, share_cents
from tables.models import Seat


class Alert(NamedTuple):
    code: str
    about: str  # with its code and day, what a `SeenAlert` knows it by; blank if it must be settled
    label: str
    tone: str
    text: str
    url: str
    since: datetime | None = None  # having seen it before this does not clear it


def standing(day: date, hidden_round: str | None) -> list[Alert]:
    directory = Directory(day, day, _tables_to_read(day))
    found = [*_wins(hidden_round), *_barred(directory, day), *_cash(directory, day)]
    rows = SeenAlert.objects.filter(day=day).order_by("at") if found else ()
    seen = {(row.code, row.about): row.at for row in rows}
    return [
        alert
        for alert in found
        if not (at := seen.get((alert.code, alert.about))) or (alert.since and at < alert.since)
    ]


def mark_seen(day: date, code: str, about: str, by: str) -> None:
    with locks.locked_transaction():
        if about and any((code, about) == alert[:2] for alert in standing(day, None)):
            row = SeenAlert(day=day, code=code, about=about, by=by, at=timezone.now())
            chain.seal(chain.PROPERTY, "an alert was seen", [row])


def _tables_to_read(day: date) -> set[str]:
    """Where a guest has bought in, or a barred player may be: the floor page asks too often to
    read every seat.
    """
    tables = set(BuyIn.objects.filter(day=day, player="").values_list("table", flat=True))
    if barred := set(Player.objects.filter(barred=True).values_list("folded_card", flat=True)):
        entered = visits(day, day).exclude(player="").values_list("table", "player")
        named = Naming.objects.values_list("table", "card")
        tables |= {table for table, text in entered.union(named) if folded(text) in barred}
    return tables


def _wins(hidden_round: str | None) -> Iterator[Alert]:
    for win in jackpots.waiting(hidden_round):
        amount = dollars(win.held_cents or (win.form and win.form.prize_cents) or win.prize_cents)
        text = f"{win.booking.table} seat {win.seat}: {amount} on {win.title}. {win.status}."
        yield Alert("taxable-win", "", "Taxable win", "error", text, win.url)


def _barred(directory: Directory, day: date) -> Iterator[Alert]:
    for row in TurnedAway.objects.filter(day=day).order_by("at"):
        who = directory.who(Entered(row.table, "", row.card))
        text = f"{who} was refused a seat at {row.table}, at {timezone.localtime(row.at):%H:%M}."
        url = reverse("desk:player", args=[who.player.pk]) if who.player else ""
        yield Alert("turned-away", f"{row.table} {row.link}", "Barred", "error", text, url)
    # A round that came in whole was already played, and someone may be barred while seated.
    played = Seat.objects.filter(day=day).values_list("table", "visit", "player").distinct()
    present = {stay.entered for stay in directory.stays if stay.until is None}
    present |= {Entered(*row) for row in played}
    directory.look_up(map(directory.text_for, present))
    for entered in sorted(present):
        if (who := directory.who(entered)).player and who.player.barred:
            about, url = f"{entered.table} {who.key}", reverse("desk:player", args=[who.player.pk])
            text = f"{who} is barred, and has been playing at {entered.table}."
            yield Alert("barred", about, "Barred", "error", text, url)


def _cash(directory: Directory, day: date) -> Iterator[Alert]:
    if not (totals := cash.by_player_day(cash.find(directory, day, day).bought)):
        return
    house = Thresholds.on(day)
    log, report = house.cash_log_cents, house.cash_report_cents
    levels = (
        (report + 1, "ctr", "error", "needs a currency transaction report"),
        (share_cents(report, house.near_rate), "near-ctr", "warning", f"nears {chips(report)}"),
        (log, "log", "warning", "has reached the cash log"),
        (share_cents(log, house.near_rate), "near-log", "info", f"nears {chips(log)}"),
    )
    for one in totals:
        for least, code, tone, words in levels:
            if one.cash_cents >= least:
                text = f"{one.who} has bought in for {chips(one.cash_cents)} today, which {words}."
                url = cash_sheet_url(day, one.who.key)
                yield Alert(code, one.who.key, "Cash", tone, text, url, _passed_at(one, least))
                break


def _passed_at(theirs: cash.PlayerDay, least_cents: int) -> datetime:
    """When their cash last came to so much. A mistake that was undone may have got there before."""
    totals = accumulate(one.cash_cents for one in theirs.bought)
    pairs = zip(theirs.bought, totals, strict=True)
    passed = next(one.buy_in.at for one, total in pairs if total >= least_cents)
    voids = (one.buy_in.voiding.at for one in theirs.bought if one.buy_in.is_void)
    return max([passed, *voids])
