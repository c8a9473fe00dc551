"""Entering the drop, by hand or from a file."""

from datetime import date

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from casino import uploads
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.spreadsheet.writing import download
from payouts import days, drop, drop_import, pending_drops
from payouts.forms import DropsForm, signing


@for_roles(Role.ACCOUNTING, only_to_act=True)
def enter(request: StaffRequest, day: date) -> HttpResponse:
    last = drop.last_count(day)
    by = request.GET.get("by") or ("shift" if last and last.shift else "day")
    kinds = request.GET.get("kinds") or ("apart" if last and drop.Kinds.of(last) else "together")
    form = DropsForm(day, by == "shift", request.POST or None, by_kind=kinds == "apart")
    if form.is_valid():
        with signing(form):
            drop.book_as_seen(form.counts(), request.user.username, form.cleaned_data["seen"])
            messages.success(request, "The drop is entered.")
            return redirect("payouts:day", day)
    context = {
        "day": day,
        "by": by,
        "kinds": kinds,
        "form": form,
        "closed": days.is_closed(day),
        "begun": day <= days.current(House.get()),
    }
    return render(request, "payouts/drop.html", context)


@for_roles(Role.ACCOUNTING, only_to_act=True)
def upload(request: StaffRequest) -> HttpResponse:
    context = {"max_rows": drop_import.MAX_ROWS, "refused": pending_drops.refused()}
    return uploads.page(request, "import-drop", "payouts/drop_import.html", context)


@for_roles(Role.ACCOUNTING, only_to_act=True)
def template(request: StaffRequest) -> HttpResponse:
    return download("drop.csv", drop_import.template())
