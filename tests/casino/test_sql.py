"""`casino.db.sql` must agree with the ORM, which it stands in for."""

from datetime import date, timedelta
from operator import attrgetter

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.db.models import Model
from django.forms.models import model_to_dict
from django.utils import timezone

from casino.db import sql
from casino.db.plentiful import Plentiful
from casino.history.chain import seal
from casino.history.models import Link
from casino.models import Job, Staff
from integrity.verify import verify
from payouts.models import ClosedDay, Meter
from pit.models import Review
from tables.models import Finding, RefusedStep, Round, Seat, Step, Table
from tests.integrity.tampering import command
from tests.support import ROOT, a_record, book

AWKWARD = 'O\'Neil \\ "%s" ♠ 🂡'


def test_select_reads_a_whole_house_as_the_orm_does(transactional_db, settings, tmp_path):
    settings.CHUNG_DATA, stored = tmp_path, ROOT / "tests/formats/1"
    command("restore", stored / "house.backup", "--key", stored / "chain-key.txt")
    for model in (Staff, Link, Table, Step, Round, Seat, Meter, ClosedDay):
        columns = [field.attname for field in model._meta.concrete_fields]
        plain = {row.pk: attrgetter(*columns)(row) for row in sql.select(model, "")}
        assert plain, model
        assert plain == {row.pk: attrgetter(*columns)(row) for row in model.objects.all()}


def test_insert_and_update_write_what_the_orm_reads_back(cast):
    values = {"title": AWKWARD, "arguments": {AWKWARD: [1, None]}, "result": "text", "roles": []}
    job = Job(owner=cast.d1, made_at=timezone.localtime(), **values)
    sql.insert(sql.pack([job]))
    assert model_to_dict(Job.objects.get()) == model_to_dict(job)
    job.lease_until, job.owner, job.title = timezone.now(), cast.d2, "not saved"
    sql.update([job], "lease_until", "owner")
    assert model_to_dict(Job.objects.get()) == model_to_dict(job) | {"title": AWKWARD}


def test_insert_gives_each_row_its_own_id(db):
    people = [Staff(username=f"dealer{number}") for number in range(5)]
    ids = sql.insert(sql.pack(people))[Staff]
    assert [sql.get(Staff, id).username for id in ids] == list(map(str, people))


def test_a_row_cannot_be_sealed_before_it_knows_the_id_that_it_points_to(db):
    finding = Finding(round=book(a_record()), day=date(2026, 3, 14), kind="foul", seat=1)
    with pytest.raises(ValueError, match="before its finding is saved"):
        seal("T1", "round R1", [finding, Review(finding=finding, at=timezone.now())])


def test_text_that_looks_like_a_blank_is_sealed_as_it_is(table):
    text = '"link":NaN'
    data = {"link": 0, text: text, "within": {"link": "NaN"}}
    row = RefusedStep(id="s", table_id="T1", data=data, reason=text, at=timezone.now())
    seal("T1", text, [row])
    assert RefusedStep.objects.values_list("data", "reason", "link").get() == (data, text, row.link)
    assert verify([]).intact


def test_a_plentiful_row_starts_as_django_would_start_it():
    for model in apps.get_models():
        if issubclass(model, Plentiful):
            ours, another, djangos = model(), model(), model.__new__(model)
            Model.__init__(djangos)
            assert vars(ours).keys() == vars(djangos).keys()
            for field in model._meta.concrete_fields:
                value, other, right = (vars(row)[field.attname] for row in (ours, another, djangos))
                is_fresh = field.has_default() and callable(field.default)
                assert (
                    value is not other and type(value) is type(right)
                    if is_fresh
                    else value == right
                )
            with pytest.raises(TypeError):
                model(no_such_column=1)


def test_an_expired_session_or_a_retired_dealer_is_signed_out(cast, client):
    def signed_in():
        return client.get("/").url != "/sign-in/"

    client.force_login(cast.d1, "casino.signatures.PinBackend")
    assert signed_in()
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert not signed_in()
    client.force_login(cast.d1, "casino.signatures.PinBackend")
    Staff.objects.update(is_active=False)
    assert not signed_in()
