"""Every page says who may open it, with `for_roles` or `public`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django_htmx.http import HttpResponseClientRefresh
from django_htmx.middleware import HtmxDetails

from casino.models import Role, Staff

View: TypeAlias = Callable[..., HttpResponseBase]
V = TypeVar("V", bound=View)

EVERYONE = tuple(Role)


class StaffRequest(HttpRequest):
    """The type of a request that has passed `for_roles`."""

    user: Staff
    htmx: HtmxDetails


def for_roles(*roles: Role) -> Callable[[View], View]:
    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: StaffRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                if request.htmx:
                    return HttpResponseClientRefresh(status=401)
                return redirect_to_login(request.get_full_path())
            if request.user.role not in roles:
                raise PermissionDenied
            return view(request, *args, **kwargs)

        guarded.roles = roles  # type: ignore[attr-defined]
        return guarded

    return guard


def public(view: V) -> V:
    view.roles = None  # type: ignore[attr-defined]
    return view
