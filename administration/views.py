"""The administrator's pages about tables and the property, and the log."""

from datetime import time
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from administration import forms, premises, setup_checklist
from casino.forms import refusals_on
from casino.history.models import Change
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import Stale, fingerprint
from paigow import catalog
from rulebook import rule_sets
from tables.models import Table


@for_roles(Role.ADMINISTRATOR)
def tables(request: StaffRequest) -> HttpResponse:
    context = {"tables": Table.objects.select_related("dealer"), "tasks": setup_checklist.tasks()}
    return render(request, "administration/tables.html", context)


@for_roles(Role.ADMINISTRATOR)
def add_table(request: StaffRequest) -> HttpResponse:
    standard = catalog.game("standard").digest
    form = forms.NewTableForm(request.POST or None, initial={"game": standard})
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form, "code"):
            rules = rule_sets.find(given["game"])
            premises.add_table(request.user, given["code"], given["name"], rules, given["depth"])
            messages.success(request, f"Table {given['code']} is ready to deal.")
            return redirect("administration:tables")
    context = {"form": form, "title": "Add a table", "back": "administration:tables"}
    return render(request, "administration/add.html", context)


@for_roles(Role.ADMINISTRATOR)
def table(request: StaffRequest, code: str) -> HttpResponse:
    stored = get_object_or_404(Table, code=code)
    form = forms.TableForm(request.POST)
    if request.method != "POST":
        return _table_page(request, stored)
    if form.is_valid():
        with refusals_on(form):
            try:
                premises.change_table(request.user, code, **form.cleaned_data)
            except Stale as stale:
                messages.error(request, str(stale))
                stored.refresh_from_db()
                kept = forms.TableForm(form.laid_over(_table_form(stored)))
                return _table_page(request, stored, status=409, form=kept)
            messages.success(request, f"Table {code} is saved.")
            return redirect("administration:tables")
    return _table_page(request, stored, form=form)


@for_roles(Role.ADMINISTRATOR)
def house(request: StaffRequest) -> HttpResponse:
    if request.method != "POST":
        return _house_page(request)
    form, shifts = forms.HouseForm(request.POST, instance=House.get()), forms.Shifts(request.POST)
    if not (form.is_valid() and shifts.is_valid()):
        return _house_page(request, form=form, shifts=shifts)
    form.instance.shifts = dict(shifts.named)  # type: ignore[attr-defined]
    try:
        premises.change_house(request.user, form.instance, form.cleaned_data["seen"])
    except Stale as stale:
        messages.error(request, str(stale))
        stored = House.get()
        kept = forms.HouseForm(form.laid_over(_house_form(stored)), instance=stored)
        typed = {"shifts": shifts} if shifts.has_changed() else {}
        return _house_page(request, status=409, form=kept, **typed)
    messages.success(request, "The property is saved.")
    return redirect("administration:house")


@for_roles(Role.ADMINISTRATOR, Role.AUDITOR)
def log(request: StaffRequest) -> HttpResponse:
    of = request.GET.get("of")
    changes = Change.objects.filter(of=of) if of in Change.Of.values else Change.objects.all()
    page = Paginator(changes, 50).get_page(request.GET.get("page"))
    context = {"page": page, "of": of, "kinds": Change.Of.choices}
    return render(request, "administration/log.html", context)


def _table_form(stored: Table) -> forms.TableForm:
    drawn = {"seen": fingerprint(premises.table_settings(stored))}
    return forms.TableForm(initial=vars(stored) | drawn)


def _house_form(stored: House) -> forms.HouseForm:
    drawn = {"seen": fingerprint(premises.house_settings(stored))}
    return forms.HouseForm(instance=stored, initial=drawn)


def _table_page(
    request: StaffRequest, stored: Table, status: int = 200, **shown: Any
) -> HttpResponse:
    context = {
        "table": stored,
        "form": _table_form(stored),
        "changes": Change.objects.filter(of=Change.Of.TABLE, subject=stored.code)[:10],
        "publications": stored.publications.all()[:10],
    }
    return render(request, "administration/table.html", context | shown, status=status)


def _house_page(request: StaffRequest, status: int = 200, **shown: Any) -> HttpResponse:
    stored = House.get()
    rows = [
        {"name": name, "start": time.fromisoformat(start)}
        for name, start in premises.shifts_in_order(stored)
    ]
    context = {
        "form": _house_form(stored),
        "changes": Change.objects.filter(of=Change.Of.PROPERTY)[:10],
        "shifts": forms.Shifts(initial=rows),
        "zone": settings.TIME_ZONE,
    }
    return render(request, "administration/house.html", context | shown, status=status)
