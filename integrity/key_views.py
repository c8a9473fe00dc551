"""A step of set-up: the administrator takes a copy of the chain's key, and shows that they have."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.db import locks
from casino.history import change_log, keyring
from casino.history.models import Change
from casino.models import Role
from casino.roles import StaffRequest, for_roles
from integrity.forms import SavedKeyForm


def context(request: HttpRequest) -> dict[str, object]:
    """For every template, which calls it only if it asks."""
    return {"key_needs_saving": keyring.needs_saving}


@for_roles(Role.ADMINISTRATOR)
def page(request: StaffRequest) -> HttpResponseBase:
    form = SavedKeyForm(request.POST, request.FILES) if request.method == "POST" else SavedKeyForm()
    if form.is_valid():
        if keyring.needs_saving():
            _log(request, "Confirmed that the chain's key is saved away from the server.")
            keyring.mark_saved(form.cleaned_data["copy"])
        messages.success(request, "The key is saved. Keep it apart from the backups.")
        return redirect("home")
    return render(request, "integrity/key.html", {"form": form})


@for_roles(Role.ADMINISTRATOR)
@require_POST
def download(request: StaffRequest) -> HttpResponseBase:
    if not keyring.needs_saving():
        raise PermissionDenied
    _log(request, "Downloaded the chain's key.")  # in a new house, sealing this makes the key
    return HttpResponse(
        "".join(f"{key}\n" for key in keyring.held().values()),
        content_type="application/octet-stream",
        headers={"Content-Disposition": 'attachment; filename="chung.key"'},
    )


def _log(request: StaffRequest, what: str) -> None:
    with locks.locked_transaction():
        change_log.record(request.user.username, Change.Of.PROPERTY, "", what)
