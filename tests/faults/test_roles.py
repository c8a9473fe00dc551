"""Walks every URL as each role and as nobody."""

import re
import uuid
from typing import NamedTuple

import pytest
from django.urls import URLResolver, get_resolver

from casino.models import Role
from casino.roles import with_auditor
from tests.support import a_record, book, hire

UNDECLARED = object()
# Something that exists, where an address names a thing. Anything else gets a value of its type.
KNOWN = {"code": "T1", "table": "T1", "round_id": "R1", "id": "R1", "username": "d1"}
BY_TYPE = {"uuid": str(uuid.UUID(int=1)), "int": "1", "day": "2026-03-14"}
# A new public address has to be added here, on purpose.
PUBLIC = {
    "/",
    "/healthz",
    "/metrics",  # it asks for its own token
    "/certificate/",
    "/certificate/chung.crt",
    "/setup/",
    "/sign-in/",
    "/sign-out/",
    "/tablet/",
    "/tablet/sign-in/",
    "/tablet/tables/T1/sign-in/",
    "/api/",
    "/api/v1/",
    "/api/v1/schema/",
    "/api/v1/docs/",
}
# No member of staff may use this one, but only a camera. tests/tables/cameras covers it.
CAMERAS = "/api/v1/tables/T1/picture/"


class Address(NamedTuple):
    path: str
    roles: object
    is_api: bool


def addresses(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + re.sub(r"<(?:(\w+):)?(\w+)>", _example, str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from addresses(pattern.url_patterns, path)
        elif hasattr(pattern.callback, "roles"):
            yield Address(path, pattern.callback.roles, is_api=False)
        elif path != CAMERAS:
            route = getattr(pattern.callback, "cls", None)
            yield Address(
                path, with_auditor(getattr(route, "roles", ())) or UNDECLARED, is_api=True
            )


def _example(match):
    return BY_TYPE.get(match[1]) or KNOWN.get(match[2], "x")


def test_every_view_declares_its_roles():
    assert [address.path for address in addresses() if address.roles is UNDECLARED] == []
    assert {address.path for address in addresses() if address.roles is None} == PUBLIC


def test_every_example_address_leads_to_a_view():
    """Or a 404 would pass for a refusal."""
    for address in addresses():
        assert get_resolver().resolve(address.path)


@pytest.mark.parametrize("method", ["get", "post"])
def test_nobody_gets_past_the_public_pages(method, cast, client):
    book(a_record())
    for path, roles, _ in addresses():
        response = getattr(client, method)(path)
        assert response.status_code < 500, path
        if roles is not None:
            assert response.status_code == 401 or "/sign-in/" in response.get("Location", ""), path


@pytest.mark.parametrize("role", Role.values)
def test_each_role_opens_its_own_pages_and_no_others(role, cast, client_of, api_of):
    book(a_record())
    person = hire("someone", role)
    browser, api = client_of(person), api_of(person)
    if person.role == Role.DEALER:
        session = browser.session
        session["table"] = "T1"
        session.save()
    for path, roles, is_api in addresses():
        if roles is None:
            continue
        caller, stranger = (api, browser) if is_api else (browser, api)
        statuses = {caller.get(path).status_code, caller.post(path).status_code}
        if person.role in roles:
            assert max(statuses) < 500, path
            assert statuses - {401, 403}, path
        else:
            assert statuses == {403}, path
        # A session opens no route, and a token no page.
        assert stranger.get(path).status_code in (302, 401), path


def test_an_auditor_can_send_only_the_forms_that_change_nothing(cast, client_of, api_of):
    book(a_record())
    auditor = hire("eye", Role.AUDITOR)
    browser, api = client_of(auditor), api_of(auditor)

    taken = {
        re.sub("[0-9a-f-]{36}", "ID", path)
        for path, roles, is_api in addresses()
        for method in ("post", "put", "patch", "delete")
        if roles and getattr(api if is_api else browser, method)(path).status_code != 403
    }

    assert taken == {
        "/jobs/ID/again/",
        "/manage/account/",
        "/pit/integrity/",
        "/pit/integrity/re-audit/",
    }
    assert api.post("/api/v1/rounds/", {}).json()["code"] == "read-only"
    assert api.get("/api/v1/rounds/R1/").json()["id"] == "R1"
