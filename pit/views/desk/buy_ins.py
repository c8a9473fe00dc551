"""A day's buy-ins, one player's sheet for a filing, and the floor's alerts."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.timezone import localtime
from django.views.decorators.http import require_POST

from casino.forms import refusals_on
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from paigow.money import dollars
from payouts import buy_ins, days
from payouts.models import BuyIn
from pit.desk import alerts, cash, forms
from pit.desk.directory import Directory
from pit.desk.reports import CashLog
from pit.views.desk.common import day_asked, form_page, posted, tax_number
from players.models import Identity, Thresholds


@for_roles(Role.PIT)
def listing(request: StaffRequest) -> HttpResponse:
    day, _ = day_asked(request)
    bought = cash.find(Directory(day, day), day, day).bought
    context = {"form": forms.DayForm(initial={"day": day}), "day": day, "bought": bought[::-1]}
    return render(request, "pit/desk/buy_ins.html", context)


@for_roles(*CashLog.roles)
def sheet(request: StaffRequest) -> HttpResponse:
    day, key = day_asked(request)
    found = cash.find(Directory(day, day), day, day, request.user)
    if not (bought := [one for one in found.bought if one.who.key == key]):
        raise Http404
    theirs = cash.PlayerDay(bought[0].who, day, bought)
    identity = Identity.latest_of(key)
    context = {
        "theirs": theirs,
        "bought": bought,
        "flag": Thresholds.on(day).cash_flag(theirs.cash_cents),
        "identity": identity,
        "number": tax_number(request, identity, f"the cash log of {day}"),
        "caveats": found.caveats,
    }
    return render(request, "pit/desk/cash_sheet.html", context)


@for_roles(Role.PIT, only_to_act=True)
def record(request: StaffRequest) -> HttpResponse:
    form, back = forms.LateBuyInForm(posted(request)), reverse("desk:buy-ins")
    if form.is_valid():
        said = form.cleaned_data | {"id": form.cleaned_data["id"].hex}
        with refusals_on(form):
            cash.record_late(BuyIn(by=request.user.username, **said))
            messages.success(request, "The buy-in is recorded.")
            return redirect(f"{back}?day={days.gaming_day(said['at'], House.get())}")
    about = "For one that the tablet never sent: it was on paper, or its step was refused."
    return form_page(request, form, "Record a buy-in", about, "Record it", back)


@for_roles(Role.PIT, only_to_act=True)
def void(request: StaffRequest, buy_in_id: str) -> HttpResponse:
    buy_in = get_object_or_404(BuyIn, pk=buy_in_id)
    form, back = forms.ReasonForm(posted(request)), f"{reverse('desk:buy-ins')}?day={buy_in.day}"
    if form.is_valid():
        with refusals_on(form):
            buy_ins.void(buy_in, request.user.username, form.cleaned_data["reason"])
            messages.success(request, "The buy-in is void.")
            return redirect(back)
    title = f"Void a {dollars(buy_in.cents)} {buy_in}"
    people = Directory(buy_in.day, buy_in.day)
    about = (
        f"{people.who(people.of_buy_in(buy_in))} bought in at {localtime(buy_in.at):%H:%M}. "
        "It stays on record, with your name and reason, and no longer counts."
    )
    return form_page(request, form, title, about, "Void it", back)


@for_roles(Role.PIT)
@require_POST
def alert_seen(request: StaffRequest) -> HttpResponse:
    day, _ = day_asked(request)
    code, about = (request.POST.get(name, "") for name in ("code", "about"))
    alerts.mark_seen(day, code, about, request.user.username)
    return redirect("pit:floor")
