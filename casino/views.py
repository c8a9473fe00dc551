"""Signing in and out, the first start, and the health check."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.functional import SimpleLazyObject
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from casino import data_folder, navigation
from casino.db import locks
from casino.forms import FirstAdministratorForm, SignInForm, refusals_on
from casino.house import has_contents
from casino.models import House, Role, Staff
from casino.refusals import as_json
from casino.roles import EVERYONE, StaffRequest, for_roles, public
from casino.signatures import identify


def house_context(request: HttpRequest) -> dict[str, Any]:
    return {"house": SimpleLazyObject(House.get), "demo": settings.CHUNG_DEMO}


def has_administrator() -> bool:
    return Staff.objects.filter(role=Role.ADMINISTRATOR).exists()


def setup_code() -> str:
    """Printed by `serve`, so that a stranger on the network cannot claim a new house."""
    return salted_hmac("first administrator", "", algorithm="sha256").hexdigest()[:16]


@public
def home(request: HttpRequest) -> HttpResponse:
    if isinstance(request.user, Staff):
        return redirect(navigation.nearest_page(request.user, House.get(), "/"))
    return redirect("sign-in")


@for_roles(*EVERYONE)
def section(request: StaffRequest) -> HttpResponse:
    """For an address that only has pages under it, such as /books/."""
    return redirect(navigation.nearest_page(request.user, House.get(), request.path))


@public
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    if not has_administrator():
        return redirect("setup")
    form = SignInForm(request.POST or None)
    if form.is_valid():
        with refusals_on(form):
            login(request, identify(request, **form.cleaned_data))
            wanted = request.GET.get("next", "")
            ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
            return redirect(wanted if ours else "home")
    return render(request, "casino/sign_in.html", {"form": form})


@public
def setup(request: HttpRequest) -> HttpResponse:
    if has_administrator():
        return redirect("sign-in")
    proxied = settings.CHUNG_TLS or "x-forwarded-for" in request.headers
    on_the_server = request.META.get("REMOTE_ADDR") in ("127.0.0.1", "::1") and not proxied
    if not on_the_server and not constant_time_compare(request.GET.get("code", ""), setup_code()):
        return render(request, "casino/setup.html", status=403)
    form = FirstAdministratorForm(request.POST or None, instance=Staff(role=Role.ADMINISTRATOR))
    if not form.is_valid():
        return render(request, "casino/setup.html", {"form": form})
    form.instance.set_password(form.cleaned_data["new_password"])
    with locks.locked_transaction():
        locks.hold_property()
        if has_administrator():
            return redirect("sign-in")
        # A house that a command has already filled keeps the settings that it has.
        chosen = {} if has_contents() else {"cage_steps": True}
        staff = form.save()
        House.objects.update_or_create(
            pk=1, defaults={"name": form.cleaned_data["house"], **chosen}
        )
    login(request, staff, backend="django.contrib.auth.backends.ModelBackend")
    return redirect("integrity:key")


@public
@never_cache
def health(request: HttpRequest) -> HttpResponse:
    try:
        House.get()
    except Error:
        return JsonResponse(
            as_json(HTTPStatus.SERVICE_UNAVAILABLE, "The database is not answering."), status=503
        )
    if data_folder.is_full():
        return JsonResponse(
            as_json(HTTPStatus.INSUFFICIENT_STORAGE, "The server's disk is full."), status=503
        )
    return JsonResponse({"status": "ok"})


def expired_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "casino/expired.html", status=403)
