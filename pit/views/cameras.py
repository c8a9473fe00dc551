"""The pit's pages for table cameras, and the pictures that only the pit and auditors may open."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from casino.history.models import Change
from casino.models import House, Role
from casino.roles import StaffRequest, check_may_see, for_roles
from casino.seen import SeenForm, Stale, fingerprint
from paigow.errors import BadInput
from pit import cameras
from pit.replay import position
from pit.views.guards import explains_refusal, visible_round
from tables.cameras import frames, pictures, setup
from tables.models import Table
from tables.rounds import records

RECENT = 8
KINDS = {
    Table.Camera.NONE: "The dealer enters every card on the pad.",
    Table.Camera.HAND: "The tablet's camera, or one attached to it, reads one hand at a time.",
    Table.Camera.MOUNTED: "The same camera stays in one place, and reads the whole table.",
    Table.Camera.FIXED: "A camera of its own posts pictures of the whole table to the server.",
}


class KindForm(SeenForm):
    kind = forms.ChoiceField(choices=[(kind.value, kind.label) for kind in KINDS], required=False)


class BoxesForm(SeenForm):
    """The page's script fills these in."""

    boxes = forms.JSONField(error_messages={"required": "Mark at least one position's boxes."})
    width = forms.IntegerField()
    height = forms.IntegerField()


@for_roles(Role.PIT)
def listing(request: StaffRequest) -> HttpResponse:
    rows = [
        (table, cameras.trouble(table), cameras.accuracy(table) if table.camera else None)
        for table in Table.objects.filter(is_active=True)
    ]
    context = {"rows": rows, "rounds": cameras.ROUNDS, "days": House.get().picture_days}
    return render(request, "pit/cameras.html", context)


@for_roles(Role.PIT)
def page(request: StaffRequest, code: str) -> HttpResponse:
    get_object_or_404(Table, code=code)
    if request.method != "POST":
        return _page(request, code)
    by, seen = request.user.username, request.POST.get("seen", "")
    try:
        if "token" in request.POST:
            return _page(request, code, token=setup.issue_token(code, by, seen))
        if "boxes" in request.POST:
            said = _cleaned(BoxesForm, request)
            setup.mark_boxes(code, said["boxes"], (said["width"], said["height"]), by, seen)
        else:
            setup.choose(code, _cleaned(KindForm, request)["kind"], by, seen)
    except Stale as refusal:
        return _page(request, code, 409, refusal=refusal)
    except BadInput as refusal:
        return _page(request, code, 400, refusal=refusal, unsaved=request.POST.get("boxes"))
    messages.success(request, f"The camera of {code} is saved.")
    return redirect("pit:camera", code)


@for_roles(Role.PIT)
@explains_refusal
def newest(request: StaffRequest, code: str) -> HttpResponse:
    if not (frame := frames.newest(get_object_or_404(Table, code=code).code)):
        raise Http404
    check_may_see(request.user, frame.round_id)
    try:
        return HttpResponse(frame.as_read(), "image/jpeg")
    except BadInput as damage:
        raise Http404 from damage


@for_roles(Role.PIT)
@explains_refusal
def picture(request: StaffRequest, round_id: str, sha256: str) -> HttpResponse:
    round = visible_round(request.user, round_id)
    for sealed in records.full_record(round).pictures:
        if sealed.sha256 == sha256 and (data := pictures.find(round.id, sealed).data):
            return HttpResponse(data, "image/jpeg")
    raise Http404


def _page(request: StaffRequest, code: str, status: int = 200, **more: object) -> HttpResponse:
    table = Table.get(code)
    view, frame = setup.view_of(table), frames.newest(code)
    changes = Change.objects.filter(of=Change.Of.TABLE, subject=code)
    context = {
        "table": table,
        "kinds": KINDS.items(),
        "seen": fingerprint(setup.as_shown(table)),
        "boxes_seen": fingerprint(setup.boxes_as_shown(table)),
        "has_boxes": table.camera in setup.HAS_BOXES,
        "trouble": cameras.trouble(table),
        "has_token": bool(setup.of(table).token_digest),
        "address": request.build_absolute_uri(reverse("api:picture", args=[code])),
        "frame": frame,
        "boxes": view.to_json()["boxes"] if view else {},
        "positions": [(seat, position(seat)) for seat in sorted(table.rule_set.positions)],
        "changed_in": cameras.accuracy(table).changed_in,
        "changes": changes.filter(what__startswith=setup.LOGGED_AS)[:RECENT],
    }
    return render(request, "pit/camera.html", context | more, status=status)


def _cleaned(form_of: Callable[..., forms.Form], request: StaffRequest) -> dict[str, Any]:
    form = form_of(request.POST)
    for errors in form.errors.values():
        raise BadInput("bad-field", str(errors[0]))
    return form.cleaned_data
