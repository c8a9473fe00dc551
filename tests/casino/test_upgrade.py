"""What the first release left waiting in the database still works after an upgrade."""

from importlib import import_module
from types import SimpleNamespace

from django.apps import apps
from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection

from casino import jobs
from casino.models import Job
from payouts.reports.base import Report

job_names = import_module("casino.migrations.0004_job_names")


def test_a_queued_export_runs(cast, table):
    period = {"from": "2026-01-01", "to": "2026-03-31"}
    asked = {"report": "payouts.reports.registers.Slips", "parameters": period, "format": "csv"}
    job = Job.objects.create(task="payouts.exports.export", arguments=asked, owner=cast.books)
    job_names.name_jobs(apps, SimpleNamespace(connection=connection))
    jobs.run(str(job.id))
    job.refresh_from_db()
    assert (job.state, job.path.name) == ("done", "slips-2026-01-01-to-2026-03-31.csv")


def test_every_stored_name_still_leads_somewhere(settings):
    assert set(job_names.TASKS.values()) <= set(settings.CHUNG_TASKS)
    assert all(Report.named(name).name == name for name in job_names.REPORTS.values())


def test_a_tablet_stays_signed_in(cast, client):
    # As the first release wrote it: Django's own hash, and the backend's path at that time.
    session = client.session
    session[SESSION_KEY] = str(cast.d1.pk)
    session[BACKEND_SESSION_KEY] = "casino.signatures.PinBackend"
    session[HASH_SESSION_KEY] = AbstractBaseUser.get_session_auth_hash(cast.d1)
    session.save()
    assert client.get("/manage/account/").context["user"] == cast.d1
