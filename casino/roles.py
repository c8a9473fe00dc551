"""Every page says who may open it, with `for_roles` or `public`.

An auditor may read whatever the pit, the cage or accounting may, and change nothing. That is
decided here, for pages and for the API, so a new page need not think of it.
"""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, TypeAlias, TypeVar
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils.cache import add_never_cache_headers, patch_vary_headers
from django.utils.module_loading import import_string
from django_htmx.http import HttpResponseClientRedirect
from django_htmx.middleware import HtmxDetails

from casino.models import Role, Staff
from casino.signatures import signed_in_by_pin
from paigow.errors import NotAllowed

View: TypeAlias = Callable[..., HttpResponseBase]
V = TypeVar("V", bound=View)

EVERYONE = tuple(Role)

_AUDITED = {Role.PIT, Role.CAGE, Role.ACCOUNTING}

# This cookie outlives a session, to say that the browser last signed in at the PIN pad.
_BY_PIN = "by_pin"
_YEAR_SECONDS = 365 * 24 * 60 * 60


class StaffRequest(HttpRequest):
    """The type of a request that has passed `for_roles`."""

    user: Staff
    htmx: HtmxDetails


def hidden_round(reader: Staff | None) -> str | None:
    """The id of a round that this person has for a second look, and so may not see yet."""
    return import_string(settings.CHUNG_HIDDEN_ROUND)(reader) if reader else None


def check_may_see(reader: Staff, round_id: str) -> None:
    if round_id == hidden_round(reader):
        raise NotAllowed(
            "round-hidden",
            f"Round {round_id} was drawn for your second look. "
            "It opens once you have entered it from the video.",
        )


def with_auditor(roles: Iterable[str]) -> tuple[str, ...]:
    """Who may read something that is meant for these roles."""
    named = tuple(roles)
    is_added = _AUDITED.intersection(named) and Role.AUDITOR not in named
    return (*named, Role.AUDITOR) if is_added else named


def check_may_send(staff: Staff, method: str | None) -> None:
    if staff.role == Role.AUDITOR and method not in ("GET", "HEAD", "OPTIONS"):
        raise NotAllowed("read-only", "An auditor can read everything, and change nothing.")


def for_roles(
    *named: Role, only_to_act: bool = False, auditor_may_post: bool = False
) -> Callable[[View], View]:
    """`only_to_act` marks a page that is just a form, which an auditor is not offered.

    `auditor_may_post` marks one whose form changes nothing of the house's, such as Verify.
    """
    roles = tuple(r for r in with_auditor(named) if not (only_to_act and r == Role.AUDITOR))

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                response = _to_sign_in(request, roles)
            elif request.user.role in roles:
                if not auditor_may_post:
                    _refuse_if_read_only(request)
                response = view(request, *args, **kwargs)
                _remember_way_in(request, response)
            else:
                raise PermissionDenied
            # Or Back would show the page after a sign-out, or show a fragment in its place.
            add_never_cache_headers(response)
            patch_vary_headers(response, ["HX-Request"])
            return response

        guarded.roles = roles  # type: ignore[attr-defined]
        return guarded

    return guard


def public(view: V) -> V:
    view.roles = None  # type: ignore[attr-defined]
    return view


def _refuse_if_read_only(request: StaffRequest) -> None:
    try:
        check_may_send(request.user, request.method)
    except NotAllowed as refusal:
        raise PermissionDenied(str(refusal)) from None


def _to_sign_in(request: StaffRequest, roles: tuple[str, ...]) -> HttpResponseBase:
    """Sends the whole window to the sign-in page, and from there back to the page it was on."""
    door = reverse("sign-in")
    if Role.DEALER in roles and _BY_PIN in request.COOKIES:
        door = reverse("tablet:practice-sign-in")
    response = redirect_to_login(_page_on_view(request), door)
    return HttpResponseClientRedirect(response.url, status=401) if request.htmx else response


def _page_on_view(request: StaffRequest) -> str:
    """A fragment's address, or a form's, is no page to come back to."""
    if request.method == "GET" and not request.htmx:
        return request.get_full_path()
    try:
        page = urlsplit(request.htmx.current_url or request.headers.get("Referer", ""))
    except ValueError:
        return "/"
    return f"{page.path or '/'}?{page.query}".removesuffix("?")


def _remember_way_in(request: StaffRequest, response: HttpResponseBase) -> None:
    by_pin, remembered = signed_in_by_pin(request), _BY_PIN in request.COOKIES
    if by_pin and not remembered:
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(_BY_PIN, "1", _YEAR_SECONDS, secure=secure, httponly=True)
    elif remembered and not by_pin:
        response.delete_cookie(_BY_PIN)
