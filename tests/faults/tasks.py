"""What the production tests do inside a real Chung: see `Chung.call`."""

import os
from datetime import date
from pathlib import Path

from django.db import connection
from django.test import Client

from casino import jobs
from casino.db import locks
from casino.models import Job, Staff
from payouts import pack
from tables.models import Round
from tests.services import wait_for


def count_rounds(run, folder):
    """A job to catch in the middle: it notes each start in `folder`, and waits for a file, `go`."""
    run.file("count.txt").write_text("half")
    Path(folder, f"started-{run.job.attempts}").write_text(str(os.getpid()))
    wait_for(Path(folder, "go").exists, "the test")
    run.file("count.txt").write_text(str(Round.objects.count()))
    return {"attempt": run.job.attempts}


def start(folder):
    return str(jobs.start("count-rounds", "Count rounds", None, folder=folder).id)


def outcome(job_id):
    job = Job.objects.get(pk=job_id)
    wait_for(lambda: job.refresh_from_db() or job.finished, "the job")
    files = job.path.parent.parent.glob(f"{job_id}-*/*")
    return {"state": job.state, "result": job.result, "files": [f.read_text() for f in files]}


def sign_in(username, role):
    """The cookie of a browser that is signed in as a new member of staff."""
    client = Client()
    person = Staff.objects.create(username=username, role=role)
    client.force_login(person, "django.contrib.auth.backends.ModelBackend")
    return "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())


def pack_of(day):
    """The id of the job that beat starts for that day."""
    return str(wait_for(lambda: pack.job_of(date.fromisoformat(day)), "beat").id)


def while_a_table_is_held(code, waiters, folder):
    """Holds a table until that many commands queue for it, so that they truly meet."""

    def queued():
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
            return cursor.rowcount >= waiters

    with locks.locked_transaction(code):
        Path(folder, "held").touch()
        wait_for(queued, "the commands to queue")
