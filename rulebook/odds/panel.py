"""A rule set's edges, as a fragment for another page to load with htmx."""

from django.http import HttpResponse
from django.shortcuts import render

from casino.roles import StaffRequest, for_roles
from rulebook.odds import runs, wording
from rulebook.odds.choice import asked_for


@for_roles(*runs.READERS)
def panel(request: StaffRequest) -> HttpResponse:
    choice = asked_for(request)
    rules = choice.rules
    job = runs.job_for(choice, retry="waiting" not in request.GET)
    side_job = runs.side_job_for(rules, retry="waiting" not in request.GET)
    rows, warnings = [], []
    if worth := runs.main_wager_odds(job):
        rows.append(["Main wager", wording.edge(worth.main.player.edge, worth.main.player.error)])
        warnings.append(wording.main_warning(worth.main, rules))
    for odds in runs.side_bet_odds(side_job):
        rows.append([odds.bet.title, wording.edge(odds.edge, odds.error)])
        warnings.append(wording.side_warning(odds, rules))
    context = {
        "job": job,
        "side_job": side_job,
        "table": wording.OddsTable(["Bet", "House edge"], rows),
        "warnings": [warning for warning in warnings if warning],
    }
    return render(request, "rulebook/odds/panel.html", context)
