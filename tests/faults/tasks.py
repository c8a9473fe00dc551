"""What the production tests do inside a real Chung: see `Chung.call`."""

import os
from datetime import date
from pathlib import Path

from django.test import Client

from casino import jobs
from casino.models import Job, Role, Staff
from payouts import closing, pack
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
    return str(jobs.start(count_rounds, "Count rounds", None, folder=folder).id)


def outcome(job_id):
    job = Job.objects.get(pk=job_id)
    wait_for(lambda: job.refresh_from_db() or job.finished, "the job")
    files = job.path.parent.parent.glob(f"{job_id}-*/*")
    return {"state": job.state, "result": job.result, "files": [f.read_text() for f in files]}


def sign_in_accountant():
    """The cookie of a browser that is signed in as one."""
    client = Client()
    accountant = Staff.objects.create(username="books", role=Role.ACCOUNTING)
    client.force_login(accountant, "django.contrib.auth.backends.ModelBackend")
    return "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())


def pack_of(day):
    """The id of the job that beat starts for that day."""
    return str(wait_for(lambda: pack.job_of(date.fromisoformat(day)), "beat").id)


def close(day):
    return closing.close(date.fromisoformat(day), "books", "No chips were counted").heads
