from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F
from django.test import RequestFactory
from rest_framework.exceptions import AuthenticationFailed

from casino import settings as product_settings
from casino.api_policy import BearerToken
from casino.forms import PinField
from casino.models import House, Role, Staff, Token
from casino.signatures import signature
from casino.views import setup_code
from tests.refusals import refused
from tests.support import PASSWORD, PIN

FIRST = {"house": "Riverside", "username": "boss", "new_password": PASSWORD, "again": PASSWORD}
LOCKED = "Too many wrong tries"


def sign_in(client, username="admin", password=PASSWORD, query=""):
    return client.post(f"/sign-in/{query}", {"username": username, "password": password})


def sign(username="pit1", pin=PIN, address="127.0.0.1"):
    return signature(RequestFactory().post("/", REMOTE_ADDR=address), username, pin, Role.PIT)


def wrong_pins(count):
    for number in range(count):
        with refused("wrong-secret" if number < 4 else "locked-out"):
            sign(pin="0000", address=f"192.0.2.{number}")


def test_a_first_start_leads_to_making_the_administrator(client, db):
    assert client.get("/", follow=True).redirect_chain[-1] == ("/setup/", 302)

    page = client.post("/setup/", FIRST, follow=True)

    assert Staff.objects.get(username="boss").role == Role.ADMINISTRATOR
    assert House.get().name == "Riverside"
    assert House.get().cage_steps
    assert "Download the key" in page.text
    assert "Add a dealer" in client.get("/", follow=True).text


def test_a_house_that_already_has_books_keeps_its_two_signatures(client, table):
    client.post("/setup/", FIRST)

    assert (House.get().name, House.get().cage_steps) == ("Riverside", False)


def test_there_is_no_second_first_start(client, cast):
    assert client.post("/setup/", FIRST).url == "/sign-in/"
    assert not Staff.objects.filter(username="boss").exists()


@pytest.mark.parametrize(
    "origin", [{"REMOTE_ADDR": "192.0.2.7"}, {"HTTP_X_FORWARDED_FOR": "192.0.2.7"}]
)
def test_a_first_start_from_the_network_needs_the_printed_code(client, db, origin):
    assert client.post("/setup/?code=guess", FIRST, **origin).status_code == 403
    assert not Staff.objects.exists()

    assert client.post(f"/setup/?code={setup_code()}", FIRST, **origin).status_code == 302
    assert Staff.objects.exists()


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"again": "something else"}, "The two passwords differ."),
        ({"new_password": "short", "again": "short"}, "too short"),
        ({"new_password": "1234567890", "again": "1234567890"}, "too common"),
    ],
)
def test_the_first_password_must_be_a_good_one(client, db, fields, error):
    assert error in client.post("/setup/", FIRST | fields).text
    assert not Staff.objects.exists()


def test_signing_in_and_out(client, cast):
    assert client.get("/manage/staff/").url == "/sign-in/?next=/manage/staff/"
    sign_in(client)
    assert client.get("/manage/staff/").status_code == 200

    client.post("/sign-out/")

    assert client.get("/manage/staff/").status_code == 302


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/manage/log/", "/manage/log/"), ("//example.com/", "/"), ("https://example.com/", "/")],
)
def test_signing_in_leads_only_to_our_own_pages(client, cast, wanted, reached):
    assert sign_in(client, query=f"?next={wanted}").url == reached


@pytest.mark.parametrize(("name", "secret"), [("admin", "no"), ("admin", PIN), ("who", PASSWORD)])
def test_a_refusal_does_not_say_which_part_was_wrong(client, cast, name, secret):
    assert "Wrong username or password." in sign_in(client, name, secret).text
    assert "_auth_user_id" not in client.session


def test_five_wrong_passwords_lock_out_that_person_alone(client, cast):
    pages = [sign_in(client, password="wrong").text for _ in range(5)]

    assert [LOCKED in page for page in pages] == [False] * 4 + [True]
    assert LOCKED in sign_in(client).text
    assert sign_in(client, "books").status_code == 302


def test_five_wrong_pins_from_any_tablets_lock_out_the_pin_and_the_password(client, cast):
    wrong_pins(5)

    with refused("locked-out"):
        sign()
    assert LOCKED in sign_in(client, "pit1").text


def test_a_username_is_accepted_in_any_case(client, cast):
    Staff.objects.filter(username="books").update(username="muñoz")

    assert sign_in(client, "MUÑOZ").status_code == 302
    assert sign("Pit1") == cast.pit1


def test_wrong_tries_in_any_case_count_toward_one_lockout(client, cast):
    for spelling in ("Pit1", "PIT1", "pIt1", "piT1", "pit1"):
        sign_in(client, spelling, "wrong")

    assert LOCKED in sign_in(client, "PIt1").text


def test_usernames_that_differ_only_in_case_each_keep_their_own(cast):
    other = Staff.objects.create(username="Pit1", role=Role.PIT)
    assert [Staff.named(name) for name in ("pit1", "Pit1", "PIT1")] == [cast.pit1, other, None]


def test_a_refused_form_is_not_stored(cast):
    request = RequestFactory().post("/?typed=9876", {"dealer_pin": PIN, "pit_boss_pin": "9876"})
    with refused("wrong-secret"):
        signature(request, "pit1", "9876", Role.PIT)
    attempt = AccessAttempt.objects.get()
    assert (attempt.post_data, attempt.get_data) == ("", "")


def test_a_right_pin_clears_the_count(cast):
    for _ in range(2):
        wrong_pins(4)
        assert sign() == cast.pit1


def test_a_lockout_ends_after_fifteen_minutes(cast):
    def wait(minutes):
        AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=minutes))

    wrong_pins(5)
    wait(14)
    with refused("locked-out"):
        sign()

    wait(2)
    assert sign() == cast.pit1


def test_a_signature_needs_an_active_person_in_the_role(cast):
    Staff.objects.filter(username="pit2").update(is_active=False)

    for username in ("d1", "pit2", "nobody"):
        with refused("wrong-signer"):
            sign(username)


def test_someone_without_a_pin_cannot_sign_with_none(cast):
    Staff.objects.filter(username="pit1").update(pin="")

    with refused("wrong-secret"):
        sign(pin="")


def test_pins_and_passwords_are_stored_as_argon2_hashes(settings):
    settings.PASSWORD_HASHERS = product_settings.PASSWORD_HASHERS
    person = Staff()
    person.set_pin(PIN)
    person.set_password(PASSWORD)

    assert [hashed.split("$")[1] for hashed in (person.pin, person.password)] == ["argon2id"] * 2


def test_a_pin_is_never_a_field_that_a_browser_saves_nor_drawn_again():
    drawn = PinField().widget.render("pin", PIN)
    assert 'type="text"' in drawn
    assert PIN not in drawn


def test_a_token_is_stored_hashed_and_its_hash_opens_nothing(cast):
    secret = Token.issue(cast.books)
    stored = Token.objects.values().get()

    assert secret.removeprefix("chung_") not in str(stored)
    assert BearerToken().authenticate_credentials(secret)[0] == cast.books
    with pytest.raises(AuthenticationFailed):
        BearerToken().authenticate_credentials(stored["digest"])


def test_an_inactive_persons_token_is_refused(cast):
    secret = Token.issue(cast.books)
    Staff.objects.filter(username="books").update(is_active=False)

    with pytest.raises(AuthenticationFailed):
        BearerToken().authenticate_credentials(secret)
