"""A session lasts only as long as its reason."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from administration import people
from casino.models import Role, Staff
from tests.support import PASSWORD, PIN

ACCOUNT = "/manage/account/"


def by_pin(person):
    client = Client()
    client.post("/tablet/sign-in/", {"username": person.username, "pin": PIN})
    assert client.get(ACCOUNT).status_code == 200
    return client


def by_password(person):
    client = Client()
    client.post("/sign-in/", {"username": person.username, "password": PASSWORD})
    assert client.get(ACCOUNT).status_code == 200
    return client


def new_pin(by, person):
    people.set_secrets(by, person, pin=PIN)


def new_password(by, person):
    people.set_secrets(by, person, password=PASSWORD)


def promoted_and_back(by, person):
    for role in (Role.PIT, Role.DEALER):
        people.change(by, person, "", role, True)


def deactivated_and_back(by, person):
    for is_active in (False, True):
        people.change(by, person, "", person.role, is_active)


@pytest.mark.parametrize("way_in", [by_pin, by_password])
@pytest.mark.parametrize("change", [new_pin, new_password, promoted_and_back, deactivated_and_back])
def test_a_change_of_access_ends_old_sessions_for_good(cast, way_in, change):
    client = way_in(cast.d1)

    change(cast.admin, cast.d1)

    assert client.get(ACCOUNT).status_code == 302
    assert way_in(cast.d1)


def test_a_new_name_signs_nobody_out(cast):
    client = by_pin(cast.d1)
    people.change(cast.admin, cast.d1, "Pat", Role.DEALER, True)
    assert client.get(ACCOUNT).status_code == 200


def test_a_pin_session_is_never_more_than_a_dealers(cast):
    client = by_pin(cast.d1)
    Staff.objects.filter(username="d1").update(role=Role.ADMINISTRATOR)
    assert client.get("/manage/staff/").url == "/sign-in/?next=/manage/staff/"


def test_a_fragment_asked_for_after_a_session_ends_leads_back_to_its_page(cast, client):
    headers = {"HX-Request": "true", "HX-Current-URL": "http://testserver/pit/findings/?table=T1"}

    response = client.get("/pit/floor/calls/", headers=headers)

    assert response.status_code == 401
    assert response["HX-Redirect"] == "/sign-in/?next=/pit/findings/%3Ftable%3DT1"


def test_a_form_sent_after_a_session_ends_leads_back_to_its_page(cast, client):
    headers = {"Referer": "http://testserver/pit/floor/"}
    assert client.post("/pit/floor/refused/", headers=headers).url == "/sign-in/?next=/pit/floor/"


@pytest.mark.parametrize(
    ("way_in", "door"), [(by_pin, "/tablet/sign-in/"), (by_password, "/sign-in/")]
)
def test_an_ended_session_leads_to_the_door_that_it_came_in_by(cast, way_in, door):
    client = way_in(cast.d1)
    Session.objects.all().delete()

    assert client.get("/practice/", headers={"HX-Request": "true"})["HX-Redirect"].startswith(door)
    assert client.get("/pit/floor/").url.startswith("/sign-in/")


@pytest.mark.parametrize("path", ["/pit/findings/", "/pit/rounds/", "/rules/", ACCOUNT])
def test_a_browser_keeps_no_private_page(cast, client_of, path):
    response = client_of(cast.pit1).get(path)

    assert "no-store" in response["Cache-Control"]
    assert "HX-Request" in response["Vary"]
