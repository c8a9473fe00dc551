"""The ratings page, the house's thresholds, and the log of tax numbers read."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRefresh

from casino.forms import refusals_on
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from payouts import days
from payouts.reports.query_form import QueryForm
from payouts.views import reports
from pit.desk import forms
from pit.desk.reports import Ratings
from pit.paging import page_of
from pit.views.desk.common import form_page, posted
from players import thresholds as house_thresholds
from players.models import TaxNumberReading, Thresholds
from rulebook.odds import theoretical


@for_roles(*Ratings.roles)
def ratings(request: StaffRequest) -> HttpResponseBase:
    """The report, once jobs have worked out the odds of every rule set in it."""
    form = QueryForm(Ratings(), request.GET)
    waiting = form.is_valid() and theoretical.waiting_page(request, Ratings.title, form.query())
    if waiting:
        return waiting
    return HttpResponseClientRefresh() if request.htmx else reports.page(Ratings)(request)


@for_roles(Role.ADMINISTRATOR)
def thresholds(request: StaffRequest) -> HttpResponse:
    now = house_thresholds.as_shown(Thresholds.on(days.current(House.get())))
    form = forms.ThresholdsForm(posted(request), initial=now | {"seen": fingerprint(now)})
    if form.is_valid():
        with refusals_on(form):
            new = {name: form.cleaned_data[name] for name in now}
            house_thresholds.change(new, request.user.username, form.cleaned_data["seen"])
            messages.success(request, "Saved. They apply from this gaming day on.")
            return redirect("desk:thresholds")
    about = "Check each against your own regulations. Chung files nothing."
    return form_page(request, form, "Cash, tax and comps", about, "Save", "")


@for_roles(Role.PIT, Role.ACCOUNTING)
def readings(request: StaffRequest) -> HttpResponse:
    rows = TaxNumberReading.objects.select_related("identity").order_by("-link")
    return render(request, "pit/desk/readings.html", {"page": page_of(rows, request)})
