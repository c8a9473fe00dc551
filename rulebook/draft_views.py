"""The pages on which a draft is read and tried, by an administrator or a pit boss."""

from contextlib import suppress
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import urlencode

from casino.forms import refusals_on
from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow.errors import BadInput
from rulebook import compare, trial
from rulebook.models import Draft
from tables.models import stored_rules

reviewers = for_roles(Role.ADMINISTRATOR, Role.PIT)


@reviewers
def overview(request: StaffRequest, draft_id: int) -> HttpResponse:
    found = get_object_or_404(Draft, pk=draft_id)
    context = {"draft": found, "seen": found.rules_id, "tab": "draft"} | against_origin(found)
    return render(request, "rulebook/draft.html", context)


@reviewers
def try_hand(request: StaffRequest, draft_id: int) -> HttpResponse:
    found = get_object_or_404(Draft, pk=draft_id)
    if "deal" in request.GET:
        hand = trial.dealt_at_random(found.rule_set)["1-cards"]
        return redirect(f"{request.path}?{urlencode({'hand': hand})}")
    return _trial_page(request, found, trial.HandForm(request.GET or None), "hand")


@reviewers
def try_round(request: StaffRequest, draft_id: int) -> HttpResponse:
    found = get_object_or_404(Draft, pk=draft_id)
    if "deal" in request.GET:
        return redirect(f"{request.path}?{urlencode(trial.dealt_at_random(found.rule_set))}")
    form = trial.RoundForm(request.GET or None, found.rule_set)
    return _trial_page(request, found, form, "round")


def against_origin(found: Draft | None) -> dict[str, Any]:
    if not found or not found.origin_id:
        return {}
    origin = stored_rules(found.origin_id)
    return {
        "origin": origin,
        "differences": compare.differences(origin, found.rule_set),
        "stale": compare.stale_sentences(origin, found.rule_set),
    }


def _trial_page(
    request: StaffRequest, found: Draft, form: trial.HandForm | trial.RoundForm, tab: str
) -> HttpResponse:
    context: dict[str, Any] = {"draft": found, "form": form, "tab": tab}
    if form.is_valid():
        with refusals_on(form):
            context["result"] = form.run(found.rule_set)
    if "result" in context and found.origin_id:
        # The origin may lack one of the draft's seats or bets.
        with suppress(BadInput):
            origin = stored_rules(found.origin_id)
            context |= {"before": form.run(origin), "origin": origin}
    return render(request, f"rulebook/{tab}.html", context)
