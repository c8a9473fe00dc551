"""Taxable wins: the list, each one's paperwork, and its worksheet."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from casino.forms import refusals_on
from casino.models import Role
from casino.roles import StaffRequest, check_may_see, for_roles, hidden_round
from casino.seen import fingerprint
from casino.signatures import signature
from pit.desk import forms, jackpots
from pit.desk.directory import Directory, Who
from pit.desk.jackpots import Status, Win
from pit.paging import page_of
from pit.views.desk.common import form_page, posted, tax_number
from pit.views.guards import explains_refusal
from players.models import Identity, TaxForm
from tables.models import Round

READERS = (Role.PIT, Role.ACCOUNTING, Role.CAGE)


@for_roles(*READERS)
def listing(request: StaffRequest) -> HttpResponse:
    hidden = hidden_round(request.user)
    filed = TaxForm.objects.exclude(round_id=hidden or "").select_related("winner", "voiding")
    context = {"waiting": jackpots.waiting(hidden), "page": page_of(filed.order_by("-at"), request)}
    return render(request, "pit/desk/jackpots.html", context)


@for_roles(Role.PIT, only_to_act=True)
@explains_refusal
def jackpot(request: StaffRequest, round_id: str, seat: int, bet: str) -> HttpResponse:
    check_may_see(request.user, round_id)
    if (win := jackpots.find(round_id, seat, bet)) is None:
        raise Http404
    if win.form:
        return redirect("desk:tax-form", win.form.pk)
    if not win.win_cents:
        if request.method == "POST":
            jackpots.end_hold(win)
        if request.method == "POST" or win.status == Status.GONE:
            messages.info(request, "That win was taken back, and nothing is held for it.")
            return redirect("desk:jackpots")
        return render(request, "pit/desk/jackpot.html", {"win": win})
    who = _winner(win)
    known = Identity.latest_of(who.key) or Identity(name=who.name)
    initial = {name: getattr(known, name) for name in forms.PAPERS}
    initial["seen"] = fingerprint(win.shown)
    form = forms.JackpotForm(posted(request), initial=initial, is_held=bool(win.held_cents))
    if form.is_valid():
        with refusals_on(form):
            filed = jackpots.file(_signed(request, form, win, who), form.cleaned_data["seen"])
            return redirect("desk:tax-form", filed.pk)
    context = {
        "win": win,
        "who": who,
        "form": form,
        "to_pay": win.prize_cents - win.withheld_cents(),
        "without_number": win.withheld_cents(has_number=False),
    }
    return render(request, "pit/desk/jackpot.html", context, status=400 if form.errors else 200)


@for_roles(*READERS)
@explains_refusal
def worksheet(request: StaffRequest, form_id: UUID) -> HttpResponse:
    form = get_object_or_404(TaxForm, pk=form_id)
    check_may_see(request.user, form.round_id)
    context = {
        "filed": form,
        "win": jackpots.find(form.round_id, form.seat, form.bet),
        "round": Round.objects.get(pk=form.round_id),
        "number": tax_number(request, form.winner, f"the worksheet of round {form.round_id}"),
        "readings": form.winner.readings.order_by("-link"),
    }
    return render(request, "pit/desk/worksheet.html", context)


@for_roles(Role.PIT, only_to_act=True)
@explains_refusal
def void(request: StaffRequest, form_id: UUID) -> HttpResponse:
    filed = get_object_or_404(TaxForm, pk=form_id)
    check_may_see(request.user, filed.round_id)
    form = forms.VoidTaxFormForm(posted(request), filed=filed)
    if form.is_valid():
        with refusals_on(form):
            said = form.cleaned_data
            cashier = _cashier(request, said) if filed.cashier else ""
            jackpots.void(filed, request.user.username, said["reason"], cashier)
            return redirect("desk:jackpot", filed.round_id, filed.seat, filed.bet)
    about = (
        "Its payment and its withholding are taken back in the books. You then fill in a new one."
    )
    back = reverse("desk:tax-form", args=[filed.pk])
    return form_page(request, form, f"Void the {filed}", about, "Void it", back)


def _winner(win: Win) -> Who:
    round = Round.objects.get(pk=win.booking.round_id)
    people = Directory(round.day, round.day)
    return people.who(people.of_wager(round.table_id, win.seat, round.at, win.player))


def _signed(request: StaffRequest, form: forms.JackpotForm, win: Win, who: Who) -> TaxForm:
    said = form.cleaned_data
    signature(request, request.user.username, said["pin"], Role.PIT)
    return TaxForm(
        id=said["id"],
        table=win.booking.table,
        round_id=win.booking.round_id,
        seat=win.seat,
        bet=win.bet,
        winner=form.identity(who.player.card if who.player else "", request.user),
        payer=said["payer"],
        cashier=_cashier(request, said) if form.needs_cashier else "",
        by=request.user.username,
        at=timezone.now(),
    )


def _cashier(request: StaffRequest, said: dict[str, Any]) -> str:
    return signature(request, said["cashier"], said["cashier_pin"], Role.CAGE).username
