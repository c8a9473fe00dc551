"""Theoretical win beside actual win, from the ledger's daily totals and each rule set's odds."""

from collections import Counter, defaultdict
from dataclasses import replace
from typing import Any

from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from casino.models import Job, Role
from casino.roles import StaffRequest, for_roles
from paigow.odds import theory
from paigow.rules import RuleSet
from payouts import figures
from payouts.models import Account, Total
from payouts.query import Query
from payouts.reports.base import Report
from payouts.reports.query_form import QueryForm
from payouts.sheet import Column, ColumnKind, Row, Sheet, add_up
from payouts.views import reports
from rulebook.odds import runs
from rulebook.odds.choice import Choice
from tables.models import stored_rules

MAIN = (Account.WAGERS, Account.COMMISSION, Account.HOUSE_HAND, Account.CO_BANK)
SIDE = (Account.SIDE_BETS, Account.METER_FUNDING)

COLUMNS = (
    Column("table", "Table", ColumnKind.TEXT),
    Column("game", "Game", ColumnKind.TEXT),
    Column("theoretical", "Theoretical win"),
    Column("actual", "Actual win"),
    Column("difference", "Difference"),
    Column("main_wagered", "Main wagers"),
    Column("main_theoretical", "Main theo"),
    Column("main_actual", "Main actual"),
    Column("side_wagered", "Side bets"),
    Column("side_theoretical", "Side theo"),
    Column("side_actual", "Side actual"),
)
NEED_ODDS = ("main_theoretical", "side_theoretical", "theoretical", "difference")


class Theoretical(Report):
    name = "theoretical-win"
    url_name = "odds:theoretical"
    title = "Theoretical win"
    about = "What the odds say that the house should have won, beside what it did."
    roles = (Role.ACCOUNTING, Role.PIT)
    headline = ("theoretical", "actual", "difference", "main_wagered", "side_wagered")

    def sheet(self, query: Query) -> Sheet:
        played: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        totals = figures.totals(query, ~Q(rules=""), "table", "game", "rules", "banked")
        for (name, *filed), value in totals.items():
            played[tuple(filed)][name] = value
        jobs = {digest: _job(digest) for digest in {filed[2] for filed in played}}
        worths = {digest: runs.main_wager_odds(job) for digest, job in jobs.items()}

        parts: defaultdict[tuple[str, str], list[Row]] = defaultdict(list)
        for (table, game, digest, banked), sums in sorted(played.items()):
            parts[table, game].append(_row(stored_rules(digest), worths[digest], banked, sums))
        rows = [
            Row({"table": table, "game": game} | _sum(some).cells)
            for (table, game), some in parts.items()
        ]
        notes = [
            "Theo is each wager times the edge of the rules that it was played under, "
            "with commission. It takes players to set the house way, or the best way in Face-Up "
            "and 3 Card Pai Gow. Fees, rounding, envy, the seeding of meters and payment errors "
            "are on neither side. Over a few thousand hands, luck outweighs the edge.",
            *(f"{job.title} are not known. {job.error}" for job in jobs.values() if not job.result),
        ]
        return Sheet(COLUMNS, rows, _sum(rows), notes, query.caveats)


@for_roles(*Theoretical.roles)
def page(request: StaffRequest) -> HttpResponseBase:
    """The report, once jobs have worked out the odds of every rule set in it."""
    form = QueryForm(Theoretical(), request.GET)
    if form.is_valid():
        # It also shows the year to date.
        query = form.query()
        query = replace(query, first=min(query.first, query.last.replace(month=1, day=1)))
        if waiting := waiting_page(request, Theoretical.title, query):
            return waiting
    if request.htmx:
        return HttpResponseClientRefresh()
    return reports.page(Theoretical)(request)


def waiting_page(request: StaffRequest, title: str, query: Query) -> HttpResponseBase | None:
    """Starts a job for each rule set that the query's rounds were played by, and waits for them."""
    played = Total.objects.filter(name="rounds", **query.where()).exclude(rules="")
    jobs = [_job(digest) for digest in sorted(played.values_list("rules", flat=True).distinct())]
    if all(job.finished for job in jobs):
        return None
    percent = sum(100 if job.finished else job.percent for job in jobs) // len(jobs)
    return render(request, "rulebook/odds/waiting.html", {"title": title, "percent": percent})


def _job(digest: str) -> Job:
    return runs.job_for(Choice(stored_rules(digest)), retry=False)


def _row(rules: RuleSet, worth: runs.MainWagerOdds | None, banked: str, sums: Counter[str]) -> Row:
    staked = {bet: sums[f"wagered/{bet}"] for bet in rules.bets}
    main_actual = sum(sums[account] for account in MAIN)
    side_actual = sum(sums[f"{account}/{bet}"] for account in SIDE for bet in staked)
    cells: dict[str, Any] = {
        "main_wagered": sums["wagered"],
        "main_actual": main_actual,
        "side_wagered": sum(staked.values()),
        "side_actual": side_actual,
        "actual": main_actual + side_actual,
    }
    if worth is None:
        return Row(cells | dict.fromkeys(NEED_ODDS))
    if banked == "house":
        main = round(theory.house_banked_cents(worth.main, sums["wagered"]))
    else:
        names = ("rounds", "hands", "wagered", "wagered-co-banked", "wagered-by-house")
        action = theory.PlayerBanked(*(sums[name] for name in names))
        main = round(theory.player_banked_cents(rules, worth.main, action))
    spared = sums["wagered-waived"], sums["wagered-prepaid"]
    main -= round(theory.spared_cents(rules, worth.main, *spared, player_banks=banked != "house"))
    side = round(sum(cents * worth.side[bet] for bet, cents in staked.items()))
    if rules.banking == "players":  # the stakes bank the side bets too
        side = 0
    expected = (main, side, main + side, cells["actual"] - main - side)
    return Row(cells | dict(zip(NEED_ODDS, expected, strict=True)))


def _sum(rows: list[Row]) -> Row:
    """A sum with an unknown part is unknown."""
    total = add_up(COLUMNS, rows)
    if any(row.cells["theoretical"] is None for row in rows):
        total.cells |= dict.fromkeys(NEED_ODDS)
    return total
