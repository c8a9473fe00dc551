"""Checking a PIN or a password. Wrong tries count toward one lockout, wherever they are made."""

from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from axes.utils import reset
from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY, authenticate
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import check_password
from django.http import HttpRequest

from casino.db import sql
from casino.models import Role, Staff
from paigow.errors import NotAllowed


class PinBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **credentials: Any,
    ) -> Staff | None:
        staff = Staff.objects.filter(username=username, is_active=True).first()
        pin = credentials.get("pin")
        return staff if staff and pin and check_password(pin, staff.pin) else None

    def get_user(self, user_id: int) -> Staff | None:
        """A PIN is short and typed in public, so its session is only ever a dealer's."""
        staff = sql.get(Staff, user_id)
        return staff if staff and staff.is_active and staff.role == Role.DEALER else None


def signed_in_by_pin(request: HttpRequest) -> bool:
    return request.session.get(BACKEND_SESSION_KEY) == "casino.signatures.PinBackend"


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return str((credentials or {}).get("username", ""))


def identify(request: HttpRequest, username: str, **secret: str) -> Staff:
    """The person with this `pin=` or `password=`. Raises NotAllowed.

    Call it outside any transaction, or the rollback would forget the wrong try.
    """
    # Every way to spell one name counts toward one lockout.
    known = Staff.named(username)
    username = known.username if known else username.casefold()
    # django-axes stores a refused request's fields in clear, and a form may hold another's PIN.
    headers, request = request.META, HttpRequest()
    request.META = headers
    staff = authenticate(request, username=username, **secret)
    if isinstance(staff, Staff):
        reset(username=username)
        return staff
    if AxesProxyHandler.is_locked(request, {"username": username}):
        minutes = settings.AXES_COOLOFF_TIME.seconds // 60
        raise NotAllowed(
            "locked-out",
            f"Too many wrong tries. Wait {minutes} minutes, or ask an administrator to unlock you.",
        )
    raise NotAllowed(
        "wrong-secret", "That PIN is wrong." if "pin" in secret else "Wrong username or password."
    )


def signature(request: HttpRequest, username: str, pin: str, role: Role) -> Staff:
    """Someone in `role` signing by PIN, on a screen that may be another person's."""
    signer = Staff.named(username)
    if not (signer and signer.is_active and signer.role == role):
        raise NotAllowed("wrong-signer", f"This needs the PIN of a {role.label.lower()}.")
    return identify(request, username, pin=pin)
