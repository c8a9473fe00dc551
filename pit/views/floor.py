from django.contrib import messages
from django.http import HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import Stale
from payouts import days, transfers
from pit import access, corrections, floor
from pit.desk import alerts
from pit.views.floor_drawing import FloorDrawing
from tables.models import RefusedStep, Table

LISTED = 10  # of each kind of thing that needs attention; the rest move up as these are dealt with


@for_roles(Role.PIT)
def page(request: StaffRequest) -> HttpResponse:
    """A poll sends the marks of what its page shows, and gets only the pieces that differ."""
    now = timezone.now()
    day = days.gaming_day(now, House.get())
    hidden = access.hidden_from(request.user)
    tiles = floor.tiles(request.user, hidden, day, now)
    context = {
        "now": now,
        "day": day,
        "win_cents": floor.house_win_cents(tiles),
        "calls": floor.calls(),
        "player_alerts": alerts.standing(day, hidden),
        **_attention(hidden),
    }
    drawing = FloorDrawing(context, tiles, get_token(request))
    if request.htmx:
        return HttpResponse(drawing.changes_since(request.GET.get("shown", "")))
    return render(request, "pit/floor.html", {"floor": drawing.whole()})


def _attention(hidden: str | None) -> dict[str, object]:
    """For templates/pit/floor_attention.html."""
    return {
        "transfers": transfers.unfinished()[:LISTED],
        "slips": floor.awaited_slips()[:LISTED],
        "refused": floor.refused_steps(hidden)[:LISTED],
        "proposals": corrections.waiting(hidden)[:LISTED],
    }


@for_roles(Role.PIT)
def calls(request: StaffRequest) -> HttpResponse:
    """For the top bar, so that a call reaches a pit boss on any page."""
    return render(request, "pit/calls.html", {"calls": floor.calls()})


@for_roles(Role.PIT)
@require_POST
def answer(request: StaffRequest, code: str) -> HttpResponse:
    try:
        floor.answer_call(get_object_or_404(Table, code=code).code, request.POST.get("seen", ""))
    except Stale as stale:
        messages.error(request, str(stale))
    return redirect("pit:floor")


@for_roles(Role.PIT)
@require_POST
def dismiss(request: StaffRequest) -> HttpResponse:
    step_id = request.POST.get("step", "").replace("\x00", "")
    floor.dismiss(get_object_or_404(RefusedStep, pk=step_id), request.user)
    return redirect("pit:floor")
