"""The requests that a tablet makes of its table's camera. None of them is a step."""

from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST

from casino.api import status_of
from casino.roles import StaffRequest
from paigow.errors import BadInput, Conflict
from paigow.readings import Reading
from tables.cameras import pictures, reading, turns
from tables.models import StoredReading, Table
from tables.tablet.views import at_table
from vision.pictures import MAX_BYTES

_SEATS = {str(seat): seat for seat in range(8)}


@at_table
@require_POST
def read(request: StaffRequest, code: str) -> HttpResponse:
    try:
        _dealt_by(request, code)
        seat = _SEATS.get(request.GET.get("seat", ""))
        with turns.turn_to_read():
            found = reading.read(code, request.read(MAX_BYTES + 1), seat)
    except BadInput as refusal:
        return JsonResponse(refusal.to_json(), status=status_of(refusal))
    hands = [
        {
            "seat": hand.seat,
            "low": hand.low.to_json(),
            "high": hand.high.to_json(),
            "seen": bool(hand.seen),
            "area": area,
        }
        for hand, area in found.hands
    ]
    answer = {
        "reading": found.reading.id,
        "round": found.round_id,
        "picture": reverse("tablet:camera-picture", args=[code, found.reading.id]),
        "drawn": found.reading.picture.camera == "drawn",
        "hands": hands,
    }
    return JsonResponse(answer)


@at_table
@require_POST
def view(request: StaffRequest, code: str) -> HttpResponse:
    try:
        table = _dealt_by(request, code)
        if table.camera != Table.Camera.MOUNTED:
            raise Conflict("no-camera", f"Table {table} has no mounted camera.")
        reading.show_view(table, request.read(MAX_BYTES + 1))
    except BadInput as refusal:
        return JsonResponse(refusal.to_json(), status=status_of(refusal))
    return HttpResponse(status=204)


@at_table
def picture(request: StaffRequest, code: str, key: str) -> HttpResponse:
    """Only for the table's dealer, and only while its round is open."""
    table = get_object_or_404(Table, code=code, dealer=request.user)
    row = get_object_or_404(StoredReading, key=key, table=table, round_id=table.round_id)
    if not (data := pictures.find(row.round_id, Reading.read(row.content).picture).data):
        raise Http404
    return HttpResponse(data, "image/jpeg")


def _dealt_by(request: StaffRequest, code: str) -> Table:
    table = Table.get(code)
    if not table.is_active:
        raise Conflict("table-out-of-service", f"Table {table} is out of service.")
    if table.dealer_id != request.user.pk:
        raise Conflict(
            "other-dealer-has-table", f"{table.dealer} has this table now. Sign in to take it over."
        )
    return table
