from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from casino import uploads
from casino.models import Role
from casino.roles import StaffRequest, check_may_see, for_roles, hidden_round
from casino.spreadsheet.writing import download
from tables.imports import columns, unbooked
from tables.models import Import, UnbookedRound


class ResolutionForm(forms.Form):
    note = forms.CharField(max_length=500)


@for_roles(Role.PIT, only_to_act=True)
def upload(request: StaffRequest) -> HttpResponse:
    waiting = unbooked.waiting()
    context = {
        "unfinished": Import.unfinished(),
        "unbooked": waiting[: unbooked.LISTED],
        "unbooked_count": waiting.count(),
        "hidden_round": hidden_round(request.user),
    }
    return uploads.page(request, "import-rounds", "tables/imports/upload.html", context)


@for_roles(Role.PIT)
def template(request: StaffRequest) -> HttpResponse:
    return download("rounds.csv", columns.template())


@for_roles(Role.PIT)
def unbooked_record(request: StaffRequest, id: int) -> HttpResponse:
    round = get_object_or_404(UnbookedRound, pk=id)
    check_may_see(request.user, round.round_id)
    headers = {"Content-Disposition": f'attachment; filename="{round.round_id}.jsonl"'}
    return HttpResponse(f"{round.record}\n", content_type="application/jsonl", headers=headers)


@for_roles(Role.PIT, only_to_act=True)
@require_POST
def resolve(request: StaffRequest, id: int) -> HttpResponse:
    round, form = get_object_or_404(UnbookedRound, pk=id), ResolutionForm(request.POST)
    if form.is_valid():
        unbooked.resolve(round.pk, request.user, form.cleaned_data["note"])
        messages.success(request, f"Round {round.round_id} is marked as dealt with.")
    else:
        messages.error(request, "Say what was done about the round, in up to 500 characters.")
    return redirect("imports:upload")
