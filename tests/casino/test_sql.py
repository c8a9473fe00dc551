"""`casino.db.sql` must agree with the ORM, which it stands in for."""

from datetime import date, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.forms.models import model_to_dict
from django.utils import timezone

from casino.db import sql
from casino.history.chain import canonical_row, seal, sealed_models
from casino.models import Job, Staff
from pit.models import Review
from tables.models import Finding
from tests.support import a_record, book

AWKWARD = 'O\'Neil \\ "%s" ♠ 🂡'


def test_select_reads_every_kind_of_history_as_the_orm_does(db):
    book(a_record())
    assert any(model.objects.exists() for model in sealed_models())
    for model in sealed_models():
        assert sorted(map(canonical_row, sql.select(model, ""))) == sorted(
            map(canonical_row, model.objects.all())
        )


def test_insert_and_update_write_what_the_orm_reads_back(cast):
    values = {"title": AWKWARD, "arguments": {AWKWARD: [1, None]}, "result": "text", "roles": []}
    job = Job(owner=cast.d1, made_at=timezone.localtime(), **values)
    sql.insert([job])
    assert model_to_dict(Job.objects.get()) == model_to_dict(job)
    job.lease_until, job.owner, job.title = timezone.now(), cast.d2, "not saved"
    sql.update(job, "lease_until", "owner")
    assert model_to_dict(Job.objects.get()) == model_to_dict(job) | {"title": AWKWARD}


def test_insert_gives_each_row_its_own_id(db):
    people = [Staff(username=f"dealer{number}") for number in range(5)]
    sql.insert(people)
    assert [sql.get(Staff, person.pk).username for person in people] == list(map(str, people))


def test_a_row_cannot_be_sealed_before_it_knows_the_id_that_it_points_to(db):
    finding = Finding(round=book(a_record()), day=date(2026, 3, 14), kind="foul", seat=1)
    with pytest.raises(ValueError, match="before its finding is saved"):
        seal("T1", "round R1", [finding, Review(finding=finding, at=timezone.now())])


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
