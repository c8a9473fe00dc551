"""The theoretical win report."""

from datetime import timedelta

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from paigow.documents import Json
from payouts import days
from tables.odds import theoretical


class DaysForm(forms.Form):
    first = forms.DateField(label="From", widget=forms.DateInput({"type": "date"}))
    last = forms.DateField(label="To", widget=forms.DateInput({"type": "date"}))


@for_roles(Role.ACCOUNTING, Role.PIT)
def page(request: StaffRequest) -> HttpResponse:
    today = days.today(House.get())
    form = DaysForm({"first": today - timedelta(days=29), "last": today} | request.GET.dict())
    context: Json = {"form": form}
    if form.is_valid():
        retry = "waiting" not in request.GET
        context |= theoretical.compare(**form.cleaned_data, retry=retry)._asdict()
    return render(request, "odds/theoretical.html", context)
