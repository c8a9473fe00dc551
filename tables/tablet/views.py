"""The table's screen, and the requests that its scripts make."""

from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from http import HTTPStatus

from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import timezone
from django.views.decorators.http import require_POST

from casino.api import status_of
from casino.db import locks
from casino.models import Role
from casino.refusals import as_json
from casino.roles import StaffRequest, View, for_roles
from paigow.documents import load_json
from paigow.errors import BadInput, Conflict
from paigow.felt.state import Felt
from tables.live import booked_result, play, step_requests
from tables.models import Table
from tables.tablet import dialogs, names, refused_steps, screen
from tables.tablet.sign_in import AT_TABLE

SCREEN = "tables/tablet/screen.html"
# How stale `Table.seen_at` may get while a tablet is polling.
HEARTBEAT = timedelta(seconds=20)


def at_table(view: Callable[..., HttpResponse]) -> View:
    """For the dealer who signed in to this table. Anyone else is sent to its PIN pad."""
    guarded = for_roles(Role.DEALER)(view)

    @wraps(guarded)
    def door(request: StaffRequest, code: str, **kwargs: str) -> object:
        if not request.user.is_authenticated or (
            request.user.role == Role.DEALER and request.session.get(AT_TABLE) != code
        ):
            if request.htmx or request.method == "POST" or not request.accepts("text/html"):
                return JsonResponse(
                    as_json(HTTPStatus.UNAUTHORIZED, "Sign in to this table."), status=401
                )
            return redirect("tablet:sign-in", code)
        return guarded(request, code, **kwargs)

    return door  # type: ignore[return-value]


@at_table
def table(request: StaffRequest, code: str) -> HttpResponse:
    table = Table.get(code)
    context = screen.page(table, play.felt_of(table), request.user)
    return render(request, "tables/tablet/table.html", context)


@at_table
def poll(request: StaffRequest, code: str) -> HttpResponse:
    table, now = Table.get(code), timezone.now()
    if table.seen_at is None or now - table.seen_at > HEARTBEAT:
        with locks.locked_transaction():
            Table.objects.filter(code=code).update(seen_at=now)
    if request.GET.get("mark") == screen.mark(table, booked_result.meters_cents(table.rule_set)):
        return HttpResponse(status=204)
    return render(request, SCREEN, screen.screen(table, play.felt_of(table), request.user))


@at_table
def dialog(request: StaffRequest, code: str, name: str) -> HttpResponse:
    context = dialogs.dialog(name, play.felt_of(Table.get(code)))
    if context is None:
        return JsonResponse(
            Conflict("stale-version", "The round has moved on.").to_json(), status=409
        )
    return JsonResponse({"dialog": render_to_string(f"tables/tablet/dialogs/{name}.html", context)})


@at_table
@require_POST
def step(request: StaffRequest, code: str, kind: str) -> HttpResponse:
    try:
        body = names.with_cards(load_json(request.body))
        step_request = step_requests.read_tablet_step(request, kind, body)
        taken = play.take_step(code, request.user, step_request)
    except BadInput as refusal:
        return _answer(request, Table.get(code), refusal=refusal)
    return _answer(request, taken.table, taken.felt, taken.version)


@at_table
@require_POST
def keep_refused(request: StaffRequest, code: str) -> HttpResponse:
    try:
        refused_steps.keep(code, request.user, refused_steps.Refused.read(load_json(request.body)))
    except BadInput as refusal:
        return _answer(request, Table.get(code), refusal=refusal)
    return _answer(request, Table.get(code))


@at_table
@require_POST
def call_floor(request: StaffRequest, code: str) -> HttpResponse:
    play.call_floor(code)
    return HttpResponse(status=204, headers={"HX-Trigger": "catch-up"})


@for_roles(Role.DEALER)
def worker(request: StaffRequest) -> HttpResponse:
    """The service worker. It must see a sign-out from any page, and only this header lets it."""
    source = f'importScripts("{static("tables/tablet/worker.js")}");'
    return HttpResponse(source, "text/javascript", headers={"Service-Worker-Allowed": "/"})


def _answer(
    request: StaffRequest,
    table: Table,
    felt: Felt | None = None,
    version: int | None = None,
    refusal: BadInput | None = None,
) -> JsonResponse:
    """Every answer carries the screen as it now stands, so a refused tablet catches up at once."""
    context = screen.screen(table, felt or play.felt_of(table), request.user)
    html = render_to_string(SCREEN, context, request)
    answer = {
        "version": version or table.version,
        "screen": html,
        "error": refusal and refusal.message,
        "code": refusal and refusal.code,
    }
    return JsonResponse(answer, status=status_of(refusal) if refusal else 200)
