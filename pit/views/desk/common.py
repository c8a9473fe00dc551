"""What the desk's pages share."""

from datetime import date

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import render

from casino.forms import refusals_as_messages
from casino.models import House
from casino.roles import StaffRequest
from payouts import days
from pit.desk.forms import DayForm
from players import tax_numbers
from players.models import Identity


def posted(request: StaffRequest) -> dict[str, str] | None:
    return request.POST.dict() if request.method == "POST" else None


def form_page(
    request: StaffRequest, form: forms.BaseForm, title: str, about: str, action: str, back: str
) -> HttpResponse:
    context = {"form": form, "title": title, "about": about, "action": action, "back": back}
    return render(request, "pit/desk/form.html", context, status=400 if form.errors else 200)


def day_asked(request: StaffRequest) -> tuple[date, str]:
    """The day in the address, or today; and the player in it, if any."""
    form = DayForm(request.GET)
    if not form.is_valid():
        raise Http404
    return form.cleaned_data["day"] or days.today(House.get()), form.cleaned_data["player"]


def tax_number(request: StaffRequest, identity: Identity | None, purpose: str) -> str:
    """Masked, unless this is the POST that asks to read it."""
    if identity is None:
        return ""
    if request.method == "POST" and identity.encrypted_number:
        with refusals_as_messages(request):
            number = tax_numbers.read(identity, request.user.username, purpose)
            return f"{number[:3]}-{number[3:5]}-{number[5:]}"
    return identity.masked_number
