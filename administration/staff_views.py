"""The administrator's pages about people."""

from typing import Any

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from administration import forms, people, setup_checklist
from casino.forms import refusals_on
from casino.history.models import Change
from casino.models import Role, Staff
from casino.roles import StaffRequest, for_roles
from casino.seen import Stale, fingerprint

administrator = for_roles(Role.ADMINISTRATOR)


@administrator
def staff(request: StaffRequest) -> HttpResponse:
    context = {
        "people": Staff.objects.order_by("-is_active", "username").prefetch_related("tokens"),
        "locked": people.locked_out(request),
        "tasks": setup_checklist.tasks(),
    }
    return render(request, "administration/staff.html", context)


@administrator
def hire(request: StaffRequest) -> HttpResponse:
    role = request.GET.get("role", Role.DEALER)
    form = forms.HireForm(request.POST or None, initial={"role": role})
    if form.is_valid():
        given = form.cleaned_data
        with refusals_on(form, "username"):
            people.hire(request.user, form.instance, given["new_pin"], given["new_password"])
            messages.success(request, f"{form.instance} is added.")
            return redirect("administration:staff")
    context = {"form": form, "title": "Add a person", "back": "administration:staff"}
    return render(request, "administration/add.html", context)


@administrator
def person(request: StaffRequest, staff_id: int) -> HttpResponse:
    someone = get_object_or_404(Staff, pk=staff_id)
    form = forms.PersonForm(request.POST)
    if request.method != "POST":
        return _person_page(request, someone)
    if form.is_valid():
        with refusals_on(form):
            try:
                people.change(request.user, someone, **form.cleaned_data)
            except Stale as stale:
                kept = forms.PersonForm(form.laid_over(_person_form(someone)))
                return _drawn_again(request, someone, stale, form=kept)
            messages.success(request, f"{someone} is saved.")
            # An administrator may have just given up the role.
            return redirect("home" if someone == request.user else "administration:staff")
        someone.refresh_from_db()
    return _person_page(request, someone, form=form)


@administrator
@require_POST
def secrets(request: StaffRequest, staff_id: int) -> HttpResponse:
    someone = get_object_or_404(Staff, pk=staff_id)
    form = forms.SecretsForm(request.POST)
    if not form.is_valid():
        return _person_page(request, someone, secrets_form=form)
    try:
        people.set_secrets(request.user, someone, **form.cleaned_data)
    except Stale as stale:
        return _drawn_again(request, someone, stale)
    if someone == request.user:
        update_session_auth_hash(request, someone)
    messages.success(request, f"{someone}'s sign-in is changed.")
    return redirect("administration:person", staff_id)


@administrator
@require_POST
def unlock(request: StaffRequest, staff_id: int) -> HttpResponse:
    someone = get_object_or_404(Staff, pk=staff_id)
    people.unlock(request.user, someone)
    messages.success(request, f"{someone} can sign in again.")
    return redirect("administration:staff")


@administrator
@require_POST
def issue_token(request: StaffRequest, staff_id: int) -> HttpResponse:
    """The secret is in this response alone: a redirect would leave it in a cookie or a session."""
    someone = get_object_or_404(Staff, pk=staff_id)
    form = forms.TokenForm(request.POST, holder=someone)
    if form.is_valid():
        with refusals_on(form):
            try:
                table, seen = str(form.cleaned_data.get("table", "")), form.cleaned_data["seen"]
                secret = people.issue_token(request.user.username, someone, table, seen)
            except Stale as stale:
                return _drawn_again(request, someone, stale)
            return _person_page(request, someone, secret=secret)
    return _person_page(request, someone, token_form=form)


@administrator
@require_POST
def revoke_token(request: StaffRequest, staff_id: int, number: int) -> HttpResponse:
    people.revoke_token(request.user, get_object_or_404(Staff, pk=staff_id), number)
    messages.success(request, f"Token {number} no longer works.")
    return redirect("administration:person", staff_id)


def _drawn_again(request: StaffRequest, someone: Staff, stale: Stale, **shown: Any) -> HttpResponse:
    messages.error(request, str(stale))
    return _person_page(request, someone, status=409, **shown)


def _person_form(someone: Staff) -> forms.PersonForm:
    return forms.PersonForm(initial=vars(someone) | {"seen": fingerprint(people.version(someone))})


def _person_page(
    request: StaffRequest, someone: Staff, status: int = 200, **shown: Any
) -> HttpResponse:
    form = _person_form(someone)
    drawn = {"seen": form.initial["seen"]}
    context = {
        "person": someone,
        "locked": someone.username in people.locked_out(request),
        "form": form,
        "secrets_form": forms.SecretsForm(initial=drawn),
        "token_roles": people.TOKEN_ROLES,
        "token_form": forms.TokenForm(initial=drawn, holder=someone),
        "tokens": someone.tokens.order_by("pk"),
        "changes": Change.objects.filter(of=Change.Of.STAFF, subject=someone.username)[:10],
    }
    return render(request, "administration/person.html", context | shown, status=status)
