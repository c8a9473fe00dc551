"""The odds page. Its two halves load on their own, since each can take a few seconds."""

from django.http import HttpResponse
from django.shortcuts import render

from casino.roles import StaffRequest, for_roles
from paigow.documents import Json
from rulebook.odds import runs, wording
from rulebook.odds.choice import ChoiceForm, asked_for


@for_roles(*runs.READERS)
def page(request: StaffRequest) -> HttpResponse:
    rules = asked_for(request).rules
    context = {"rules": rules, "form": ChoiceForm(request, rules), **_main_wager(request)}
    return render(request, "rulebook/odds/page.html", context)


@for_roles(*runs.READERS)
def main_wager(request: StaffRequest) -> HttpResponse:
    return render(request, "rulebook/odds/main.html", _main_wager(request))


def _main_wager(request: StaffRequest) -> Json:
    choice = asked_for(request)
    job = runs.job_for(choice, retry="waiting" not in request.GET)
    worth = runs.main_wager_odds(job)
    if worth is None:
        return {"job": job}
    odds = worth.main
    return {
        "rules": choice.rules,
        "figures": {
            "Edge against the player": wording.percent(odds.player.edge),
            "Player wins": wording.percent(odds.player.win + odds.player.trips, 1),
            "Pushes": wording.percent(odds.player.push, 1),
            "Player loses": wording.percent(odds.player.lose, 1),
        },
        "warning": wording.main_warning(odds, choice.rules),
        "basis": wording.basis(odds),
        "outcomes": wording.outcomes(odds),
        "banking": wording.banking(odds),
        "two_pairs": worth.strategy and wording.two_pairs(worth.strategy),
        "departures": worth.strategy and wording.departures(worth.strategy),
    }


@for_roles(*runs.READERS)
def side_bets(request: StaffRequest) -> HttpResponse:
    rules = asked_for(request).rules
    job = runs.side_job_for(rules, retry="waiting" not in request.GET)
    bets = [
        {
            "title": odds.bet.title,
            "edge": wording.edge(odds.edge, odds.error),
            "hit_rate": wording.percent(odds.hit_rate, 1),
            "table": wording.pay_table(odds),
            "notes": wording.notes(odds, rules),
            "warning": wording.side_warning(odds, rules),
        }
        for odds in runs.side_bet_odds(job)
    ]
    return render(request, "rulebook/odds/side.html", {"bets": bets, "job": job})
