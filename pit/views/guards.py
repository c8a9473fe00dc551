"""Hides a round from the reviewer who is re-entering it from video."""

from functools import wraps
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, render

from casino.models import Staff
from casino.roles import StaffRequest, View, check_may_see
from paigow.errors import NotAllowed
from tables.models import Round
from tables.rounds import records


def visible_round(staff: Staff, round_id: str) -> Round:
    """A round with its history. Use it in a view that `explains_refusal`."""
    check_may_see(staff, round_id)
    rounds = records.with_history(Round.objects.select_related("dealer", "table"))
    round: Round = get_object_or_404(rounds, pk=round_id)
    return round


def explains_refusal(view: View) -> View:
    @wraps(view)
    def explained(request: StaffRequest, **arguments: Any) -> HttpResponseBase:
        try:
            return view(request, **arguments)
        except NotAllowed as refusal:
            return render(request, "pit/hidden.html", {"refusal": refusal}, status=403)

    return explained
