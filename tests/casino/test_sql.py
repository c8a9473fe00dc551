"""`casino.db.sql` must agree with the ORM, which it stands in for."""

from datetime import date, timedelta
from operator import attrgetter

import pytest
from django.contrib.sessions.models import Session
from django.forms.models import model_to_dict
from django.utils import timezone

from casino.db import sql
from casino.history.chain import seal
from casino.history.models import Link
from casino.models import Job, Staff
from payouts.models import ClosedDay, Meter
from pit.models import Review
from tables.models import Finding, Round, Seat, Step, Table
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
