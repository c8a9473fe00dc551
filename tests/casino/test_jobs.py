import errno
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError
from django.utils import timezone
from django.utils.module_loading import import_string

from casino import jobs
from casino.models import Job, Role
from paigow.errors import BadInput
from tests.services import wait_for

pytestmark = pytest.mark.django_db

FAULTS = {
    "refusal": BadInput("day-open", "That day is not closed."),
    "bug": KeyError("a secret"),
    "disk": OSError(errno.ENOSPC, "No space left on device"),
    "database": OperationalError("the connection is lost"),
}


def write_file(run, fault=None):
    run.file("out.txt").write_text(f"attempt {run.job.attempts}")
    if fault and run.job.attempts == 1:
        raise FAULTS[fault]
    return {"attempt": run.job.attempts}


def be_overtaken(run):
    Job.objects.update(attempts=2)
    return write_file(run)


def await_heartbeat(run):
    run.progress(1, 4)
    renewed = Job.objects.filter(percent=25, lease_until__gt=run.job.lease_until)
    return {"renewed": wait_for(renewed.exists, "a heartbeat")}


def broken_routine():
    raise KeyError


@pytest.fixture(autouse=True)
def _own_tasks_and_no_routines(settings):
    tasks = ("write_file", "be_overtaken", "await_heartbeat")
    settings.CHUNG_TASKS = settings.CHUNG_TASKS | {name: f"{__name__}.{name}" for name in tasks}
    settings.CHUNG_ROUTINES = []


def swept(job):
    jobs.sweep()
    job.refresh_from_db()
    return job


def files_of(job):
    return [file.read_text() for file in Job().path.glob(f"{job.id}-*/*")]


def test_a_job_runs_once_however_often_it_is_announced():
    job = swept(jobs.start("write_file", "Export", None))
    jobs.run(str(job.id))
    assert (swept(job).state, job.attempts, job.percent) == ("done", 1, 100)
    assert job.path.read_text() == "attempt 1"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("refusal", "That day is not closed."),
        ("bug", "It could not finish. The server's log has the cause."),
        ("disk", "It could not finish. The server's disk is full."),
    ],
)
def test_a_failed_job_says_why_and_leaves_no_file(fault, message):
    job = swept(jobs.start("write_file", "Export", None, fault=fault))
    assert (job.state, job.error, files_of(job)) == ("failed", message, [])


def test_a_job_that_loses_the_database_starts_again_once_its_lease_lapses():
    job = swept(jobs.start("write_file", "Export", None, fault="database"))
    assert (swept(job).state, job.attempts) == ("running", 1)
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert (swept(job).state, files_of(job)) == ("done", ["attempt 2"])


def test_a_job_that_keeps_being_cut_off_is_given_up():
    job = jobs.start("write_file", "Export", None)
    Job.objects.update(attempts=jobs.MAX_ATTEMPTS)
    assert (swept(job).state, job.error) == ("failed", "It was cut off 3 times. Start it again.")


def test_a_runner_that_lost_its_lease_keeps_nothing():
    job = swept(jobs.start("be_overtaken", "Export", None))
    assert (job.state, job.result, files_of(job)) == ("running", {}, [])


@pytest.mark.django_db(transaction=True)
def test_a_running_job_renews_its_lease_and_shows_progress():
    assert swept(jobs.start("await_heartbeat", "Long", None)).result == {"renewed": True}


def test_a_key_names_one_job_until_it_fails():
    first = jobs.start("write_file", "Pack", None, key="pack", fault="bug")
    assert jobs.start("write_file", "Pack", None, key="pack") == first
    assert swept(first).state == "failed"
    assert jobs.start("write_file", "Pack", None, key="pack") != first


def test_a_broken_routine_does_not_stop_the_sweep(settings):
    settings.CHUNG_ROUTINES = [f"{__name__}.broken_routine"]
    assert swept(jobs.start("write_file", "Export", None)).state == "done"


def test_only_its_owner_and_named_roles_get_a_jobs_file(cast, client_of):
    job = swept(jobs.start("write_file", "Export", cast.pit1, roles=[Role.ACCOUNTING]))
    for person, status in ((cast.pit1, 200), (cast.books, 200), (cast.pit2, 403), (cast.d1, 403)):
        for page in ("", "download/"):
            assert client_of(person).get(f"/jobs/{job.id}/{page}").status_code == status


def test_each_task_has_a_function_and_no_other_can_be_queued(settings):
    assert all(callable(import_string(path)) for path in settings.CHUNG_TASKS.values())
    with pytest.raises(ImproperlyConfigured):
        jobs.start("unheard-of", "Export", None)
