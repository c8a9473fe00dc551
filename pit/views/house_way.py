from django.http import HttpResponse
from django.shortcuts import render

from casino.models import Role
from casino.roles import StaffRequest, for_roles
from paigow.cards import NAMES
from paigow.documents import Json
from pit.look_up import PAD, LookUpForm


@for_roles(Role.PIT)
def look_up(request: StaffRequest) -> HttpResponse:
    form = LookUpForm(request.GET if "cards" in request.GET else None)
    context: Json = {"form": form, "pad": [(card, NAMES[card]) for card in PAD]}
    if form.is_valid():
        context["answer"], *context["others"] = form.answers()
    return render(request, "pit/house_way.html", context)
