from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.forms import MoneyField
from casino.models import Role
from casino.roles import StaffRequest, for_roles
from casino.seen import SeenForm, fingerprint
from payouts.forms import signing
from tables.live import limits, play
from tables.models import Table

RECENT = 10


class LimitsForm(SeenForm):
    least = MoneyField(label="Minimum, in dollars")
    most = MoneyField(label="Maximum, in dollars")
    keeps_minimum = forms.BooleanField(
        label="Seated players keep their old minimum",
        required=False,
        help_text="Each keeps it until they leave the table.",
    )


@for_roles(Role.PIT)
def page(request: StaffRequest, code: str) -> HttpResponse:
    table = get_object_or_404(Table, code=code)
    initial = {
        "least": table.next_limits.min_cents,
        "most": table.next_limits.max_cents,
        "keeps_minimum": not table.posted or table.posted.keeps_minimum or not table.posted.limits,
        "seen": fingerprint(limits.as_shown(table)),
    }
    form = LimitsForm(request.POST or None, initial=initial)
    if form.is_valid():
        with signing(form):
            said = form.cleaned_data
            limits.post(
                code,
                request.user,
                said["least"],
                said["most"],
                keeps_minimum=said["keeps_minimum"],
                seen_as=said["seen"],
            )
            messages.success(request, f"The limits of {code} are set.")
            return redirect("pit:limits", code)
    felt = play.felt_of(table)
    context = {
        "table": table,
        "form": form,
        "now": felt.limits,
        "is_pending": felt.opening.posted != table.posted,
        "changes": table.limit_changes.reverse()[:RECENT],
    }
    return render(request, "pit/limits.html", context)
