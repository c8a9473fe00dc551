import re

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.hashers import check_password
from django.core.management import call_command
from django.db import IntegrityError, transaction
from django.test import Client, RequestFactory
from django.urls import reverse

from casino.history.models import Change
from casino.models import Role, Staff, Token
from casino.signatures import identify
from tests.forms import hidden_fields
from tests.refusals import refused
from tests.support import PASSWORD, PIN

NEW_PASSWORD = "a different long phrase"


@pytest.fixture
def admin(cast, client_of):
    return client_of(cast.admin)


def opened(client, person):
    return hidden_fields(client.get(reverse("administration:person", args=[person.pk])).text)


def post(client, page, person, *args, **data):
    url = reverse(f"administration:{page}", args=[person.pk, *args])
    return client.post(url, opened(client, person) | data)


def log():
    return [(change.by, change.subject, change.what) for change in Change.objects.reverse()]


def sign_in(username, **secret):
    return identify(RequestFactory().post("/"), username, **secret)


def test_a_new_dealer_signs_in_by_pin_and_the_log_says_who_added_them(admin):
    admin.post(
        reverse("administration:hire"), {"username": "d3", "role": "dealer", "new_pin": "0042"}
    )

    dealer = sign_in("d3", pin="0042")
    assert (dealer.role, dealer.has_usable_password()) == (Role.DEALER, False)
    assert log() == [("admin", "d3", "Added as dealer.")]


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"new_pin": ""}, "Someone in this role signs by PIN, so they need one."),
        ({"new_pin": "12"}, "A PIN is 4 to 8 digits."),
        ({"role": "pit"}, "Someone in this role needs a password."),
        ({"role": "accounting", "new_password": "short"}, "too short"),
        ({"role": "owner"}, "Select a valid choice."),
        ({"username": "d1"}, "already exists"),
        ({"username": "D1"}, "The username D1 is taken."),
        ({"username": "a\x00b"}, "Null characters"),
    ],
)
def test_a_bad_new_person_is_refused_and_what_was_typed_stays(admin, fields, error):
    form = {"username": "d3", "name": "Dealer 3", "role": "dealer", "new_pin": PIN} | fields

    page = admin.post(reverse("administration:hire"), form).text

    assert error in page
    assert 'value="Dealer 3"' in page
    assert (Staff.objects.count(), log()) == (6, [])


def test_name_and_role_change_but_a_username_never_does(admin, cast):
    post(admin, "person", cast.d1, username="other", name="Floor 3", role="pit", is_active=True)

    cast.d1.refresh_from_db()
    assert (cast.d1.username, cast.d1.name, cast.d1.role) == ("d1", "Floor 3", Role.PIT)
    assert log() == [("admin", "d1", "Name: none → Floor 3. Role: Dealer → Pit boss.")]


def test_a_deactivated_person_is_signed_out_and_cannot_sign_in(admin, cast):
    theirs = Client()
    theirs.force_login(cast.pit1, "django.contrib.auth.backends.ModelBackend")
    assert theirs.get(reverse("administration:account")).status_code == 200

    post(admin, "person", cast.pit1, role="pit")

    assert theirs.get(reverse("administration:account")).url.startswith(reverse("sign-in"))
    with refused("wrong-secret"):
        sign_in("pit1", password=PASSWORD)


@pytest.mark.parametrize("form", [{"role": "administrator"}, {"role": "pit", "is_active": True}])
def test_the_last_administrator_cannot_be_lost(admin, cast, form):
    passwordless = Staff(username="admin2", role=Role.ADMINISTRATOR)
    passwordless.set_unusable_password()
    passwordless.save()

    assert "admin is the last administrator" in post(admin, "person", cast.admin, **form).text
    assert Staff.objects.filter(username="admin", role="administrator", is_active=True).exists()

    post(admin, "secrets", passwordless, password=NEW_PASSWORD)
    assert post(admin, "person", cast.admin, **form).status_code == 302
    assert not Staff.objects.filter(username="admin", role="administrator", is_active=True).exists()


def test_new_secrets_replace_the_old_and_stay_out_of_the_log(admin, cast):
    post(admin, "secrets", cast.pit1, pin="998877", password=NEW_PASSWORD)

    assert sign_in("pit1", pin="998877") == sign_in("pit1", password=NEW_PASSWORD) == cast.pit1
    with refused("wrong-secret"):
        sign_in("pit1", pin=PIN)
    assert log() == [("admin", "pit1", "New PIN. New password.")]


def test_a_locked_out_dealer_is_shown_and_unlocked(admin, cast):
    tries = [("0000", "wrong-secret")] * 4 + [("0000", "locked-out"), (PIN, "locked-out")]
    for pin, code in tries:
        with refused(code):
            sign_in("d1", pin=pin)
    assert admin.get(reverse("administration:staff")).text.count("Locked out") == 1

    post(admin, "unlock", cast.d1)

    assert sign_in("d1", pin=PIN) == cast.d1
    assert log() == [("admin", "d1", "Unlocked.")]


def test_a_token_is_shown_once_and_can_be_revoked(admin, cast, table):
    assert "This field is required." in post(admin, "issue-token", cast.d1).text

    response = post(admin, "issue-token", cast.d1, table="T1")

    secret = re.search(r"chung_[\w-]{40,}", response.text)[0]
    token = Token.objects.get(digest=Token.digest_of(secret), staff=cast.d1, table="T1")
    assert "no-store" in response["Cache-Control"]
    assert secret not in admin.get(reverse("administration:person", args=[cast.d1.pk])).text

    post(admin, "revoke-token", cast.d1, token.pk)

    assert not Token.objects.exists()
    assert [what for _, _, what in log()] == [
        f"API token {token.pk} issued for table T1.",
        f"API token {token.pk} revoked.",
    ]


def test_a_reload_after_a_token_is_issued_makes_no_second(admin, cast):
    form = opened(admin, cast.books)
    post(admin, "issue-token", cast.books, **form)

    assert post(admin, "issue-token", cast.books, **form).status_code == 409
    post(admin, "revoke-token", cast.books, Token.objects.get().pk)
    assert post(admin, "issue-token", cast.books, **form).status_code == 409
    assert not Token.objects.exists()


@pytest.mark.parametrize(
    ("page", "typed"),
    [("person", {"name": "Pat", "role": "pit", "is_active": True}), ("secrets", {"pin": "9999"})],
)
def test_a_form_opened_before_a_deactivation_is_a_conflict(admin, cast, page, typed):
    form = opened(admin, cast.pit1)
    post(admin, "person", cast.pit1, role="pit")

    refused = post(admin, page, cast.pit1, **form, **typed)

    assert "has changed since you opened the page" in refused.text
    assert (refused.status_code, refused.context["form"]["is_active"].value()) == (409, False)
    assert (refused.context["form"]["name"].value() or "") == typed.get("name", "")
    assert log() == [("admin", "pit1", "Active: yes → no.")]


def test_a_mistake_in_a_stale_form_does_not_freshen_it(admin, cast):
    form = opened(admin, cast.pit1)
    post(admin, "person", cast.pit1, role="pit")

    mistaken = post(admin, "person", cast.pit1, **form, role="owner", is_active=True)

    assert hidden_fields(mistaken.text) == form


def test_a_token_does_not_gain_its_holders_new_role(admin, cast):
    Token.issue(cast.d1, "T1")
    post(admin, "person", cast.d1, name="Renamed", role="dealer", is_active=True)
    assert Token.objects.count() == 1

    post(admin, "person", cast.d1, role="accounting", is_active=True)

    assert Token.objects.count() == 0


def test_an_administrator_holds_no_token(admin, cast):
    post(admin, "issue-token", cast.admin)
    assert not Token.objects.exists()


def own(kind, current, new, again=None):
    fields = {"current": current, "new": new, "again": again or new}
    return {kind: "change"} | {f"{kind.lower()}-{name}": value for name, value in fields.items()}


def test_people_change_their_own_pin_and_password_and_stay_signed_in(cast, client_of):
    client, page = client_of(cast.pit1), reverse("administration:account")

    client.post(page, own("PIN", PIN, "5566"))
    client.post(page, own("password", PASSWORD, NEW_PASSWORD))

    assert sign_in("pit1", pin="5566") == sign_in("pit1", password=NEW_PASSWORD)
    assert client.get(page).status_code == 200
    assert log() == [("pit1", "pit1", "New PIN."), ("pit1", "pit1", "New password.")]


def test_changing_ones_own_pin_needs_the_old_one_and_the_new_one_twice(cast, client_of):
    client, page = client_of(cast.d1), reverse("administration:account")

    assert "The two do not match." in client.post(page, own("PIN", PIN, "5566", "5567")).text
    assert "That PIN is wrong." in client.post(page, own("PIN", "0000", "5566")).text

    cast.d1.refresh_from_db()
    assert check_password(PIN, cast.d1.pin)


def test_the_lockouts_note_of_a_wrong_try_holds_no_secret(cast, client_of):
    client_of(cast.pit1).post(
        reverse("administration:account"), own("password", "mistyped", NEW_PASSWORD)
    )

    kept = str(AccessAttempt.objects.values().get())
    assert "mistyped" not in kept
    assert NEW_PASSWORD not in kept


def test_the_log_is_shown_and_cannot_be_rewritten(admin, cast):
    post(admin, "person", cast.d1, name="<b>Bold</b>", role="dealer", is_active=True)

    assert "none → &lt;b&gt;Bold&lt;/b&gt;." in admin.get(reverse("administration:log")).text
    assert (
        "Bold"
        not in admin.get(reverse("administration:log"), {"of": "table", "page": "9" * 30}).text
    )
    with pytest.raises(IntegrityError, match="history cannot be changed"), transaction.atomic():
        Change.objects.update(by="pit1")


@pytest.mark.parametrize("who", ["d1", "pit1", "books"])
def test_only_an_administrator_manages(cast, client_of, table, who):
    client, me = client_of(getattr(cast, who)), cast.d1.pk
    pages = dict.fromkeys(["staff", "hire", "tables", "add-table", "house", "log"], ())
    pages |= dict.fromkeys(["person", "secrets", "unlock", "issue-token"], (me,))
    pages |= {"revoke-token": (me, 1), "table": ("T1",)}

    for page, args in pages.items():
        assert client.post(reverse(f"administration:{page}", args=args)).status_code == 403


@pytest.mark.django_db(transaction=True)
def test_the_token_command_is_in_the_log_without_its_secret(table):
    for _ in range(2):
        call_command("token", "d9", role="dealer", table="T1")

    first, second = Token.objects.order_by("pk")
    assert log() == [
        ("(command line)", "d9", f"Added as dealer. API token {first.pk} issued for table T1."),
        ("(command line)", "d9", f"API token {second.pk} issued for table T1."),
    ]
    call_command("verify")
