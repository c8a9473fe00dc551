"""An administrator's own accounts do not count as a second person."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from administration import colleagues, people
from casino.history.models import Change
from casino.models import Role, Staff, Trust
from tests.forms import hidden_fields
from tests.refusals import refused


def newcomer(by, username, role=Role.PIT, own_password=True):
    person = Staff(username=username, role=role)
    people.hire(by, person, "1111", "known to the administrator")
    if own_password:
        people.set_secrets(person, person, password="chosen by its owner")
    return person


def test_a_trusted_colleague_confirms_a_newcomer_and_is_in_the_log(cast, client_of):
    pat, client = newcomer(cast.admin, "pat"), client_of(cast.books)
    url = reverse("administration:confirm", args=[pat.pk])

    client.post(url, hidden_fields(client.get(reverse("administration:account")).text, url))

    assert Staff.objects.get(username="pat").trust == Trust.CONFIRMED
    assert Change.objects.values_list("by", "subject")[0] == ("books", "pat")


def test_a_page_opened_before_a_reset_confirms_nobody(cast, client_of):
    pat, client = newcomer(cast.admin, "pat"), client_of(cast.books)
    url = reverse("administration:confirm", args=[pat.pk])
    form = hidden_fields(client.get(reverse("administration:account")).text, url)
    people.set_secrets(cast.admin, pat, password="known to the administrator")
    people.set_secrets(pat, pat, password="and changed by them too")

    assert "has changed since you opened" in client.post(url, form, follow=True).text
    assert Staff.objects.get(username="pat").trust == Trust.OWN


def test_a_password_that_an_administrator_chose_cannot_be_confirmed(cast):
    with refused("already-confirmed"):
        colleagues.confirm(cast.pit1, newcomer(cast.admin, "pat", own_password=False))


def test_newcomers_confirm_neither_themselves_nor_each_other(cast):
    pat, lee = newcomer(cast.admin, "pat"), newcomer(cast.admin, "lee")
    for by in (pat, lee, cast.admin, cast.d1):
        with refused("needs-second-person"):
            colleagues.confirm(by, pat)


def test_in_a_new_house_the_first_two_confirm_each_other(db):
    boss = Staff.objects.create(username="boss", role=Role.ADMINISTRATOR)
    pat, lee = newcomer(boss, "pat"), newcomer(boss, "lee", Role.ACCOUNTING)

    colleagues.confirm(lee, pat)
    colleagues.confirm(pat, lee)

    assert not colleagues.unconfirmed().exists()


def test_resetting_everyone_who_is_trusted_means_a_days_wait(cast, monkeypatch):
    pat, lee = newcomer(cast.admin, "pat"), newcomer(cast.admin, "lee")
    people.set_secrets(cast.admin, cast.pit1, password="known to the administrator")
    people.change(cast.admin, cast.pit2, "", Role.PIT, is_active=False)
    people.change(cast.admin, cast.books, "", Role.DEALER, is_active=True)
    with refused("needs-second-person"):
        colleagues.confirm(lee, pat)

    tomorrow = timezone.now() + timedelta(hours=25)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    colleagues.confirm(lee, pat)

    assert pat.trust == Trust.CONFIRMED
