"""Picking a table, and signing in to it by PIN."""

import uuid

from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from casino.models import Role, Staff
from casino.roles import public
from casino.signatures import identify
from casino.views import has_administrator
from paigow.errors import Conflict, NotAllowed
from paigow.felt import moves
from tables.live import play
from tables.models import Table

# The session's key for the table that its dealer signed in to.
AT_TABLE = "table"


@public
@never_cache
def tables(request: HttpRequest) -> HttpResponse:
    if not has_administrator():
        return redirect("setup")
    in_service = Table.objects.filter(is_active=True).select_related("dealer")
    return render(request, "tables/tablet/tables.html", {"tables": in_service})


@public
@never_cache
def sign_in(request: HttpRequest, code: str | None = None) -> HttpResponse:
    """With no table, it signs in for practice, and leaves every table's dealer as it is."""
    table = get_object_or_404(Table, code=code, is_active=True) if code else None
    dealers = list(Staff.objects.filter(role=Role.DEALER, is_active=True).exclude(pin=""))
    dealer = next((d for d in dealers if d.username == request.POST.get("username")), None)
    error = "Pick your name first." if request.method == "POST" else ""
    if dealer:
        try:
            login(request, identify(request, dealer.username, pin=request.POST.get("pin", "")[:8]))
            if table is None:
                return redirect("practice:home")
            if table.dealer_id != dealer.pk:
                handover = play.StepRequest("handover", uuid.uuid4().hex, None, moves.Handover())
                play.take_step(table.code, dealer, handover)
        except (NotAllowed, Conflict) as refusal:
            error = str(refusal)
        else:
            request.session[AT_TABLE] = table.code
            return redirect("tablet:table", table.code)
    context = {"table": table, "dealers": dealers, "picked": dealer, "error": error}
    return render(request, "tables/tablet/sign_in.html", context)
