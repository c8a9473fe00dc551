"""A job that a test can catch in the middle. These run inside a real Chung: see `Chung.call`."""

import os
from pathlib import Path

from casino import jobs
from casino.models import Job
from tables.models import Round
from tests.services import wait_for


def count_rounds(run, folder):
    """Notes each start in `folder`, and goes on once the file `go` is there."""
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
