"""Background jobs. Each is a row in the database, and whoever holds its lease is running it.

A task is a function `(run: Run, **arguments) -> dict`, named in `settings.CHUNG_TASKS`. It may be
started again after a crash, so it must be safe to repeat; only one attempt's result and file are
kept. If its result has a `url`, the job's page leads there.
"""

import logging
import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from casino.db import wal
from casino.models import Job, Role, Staff
from casino.refusals import is_disk_full
from paigow.errors import BadInput

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3

# Released for each new job when there is no broker: see `casino.runners`.
announced = threading.Semaphore(0)
# On SQLite a task's own long write stops its heartbeat, so its lease alone would not protect it.
_running_here: set[str] = set()


class Run:
    """A task's handle on its job."""

    def __init__(self, job: Job) -> None:
        self.job = job

    def progress(self, done: int, total: int) -> None:
        self.job.percent = min(99, 100 * done // max(total, 1))

    def file(self, name: str) -> Path:
        """Where to write the job's download."""
        self.job.file = f"{self.job.id}-{self.job.attempts}/{name}"
        self.job.path.parent.mkdir(parents=True, exist_ok=True)
        return self.job.path


def start(
    task: str,
    title: str,
    owner: Staff | None,
    *,
    key: str | None = None,
    roles: Sequence[Role] = (),
    **arguments: Any,
) -> Job:
    """Queues `task`. A job with the same `key` is returned instead, unless it failed."""
    if task not in settings.CHUNG_TASKS:
        raise ImproperlyConfigured(f"CHUNG_TASKS has no task named {task!r}")
    fields = {
        "task": task,
        "arguments": arguments,
        "title": title[:200],
        "owner": owner,
        "roles": list(roles),
    }
    if key is None:
        job, new = Job.objects.create(**fields), True
    else:
        Job.objects.filter(key=key, state=Job.State.FAILED).update(key=None)
        job, new = Job.objects.get_or_create(key=key, defaults=fields)
    if new:
        transaction.on_commit(partial(_announce, str(job.id)))
    return job


def once(
    task: str, title: str, key: str, roles: Sequence[Role], *, retry: bool, **arguments: Any
) -> Job:
    """The job with this `key`, queued if there is none. A page that polls must not `retry`."""
    job = Job.objects.filter(key=key).first()
    if job and not (retry and job.state == Job.State.FAILED):
        return job
    return start(task, title, None, key=key, roles=roles, **arguments)


def make_again(job: Job) -> None:
    """Queues a job whose file is lost once more, so that its links work again."""
    if job.is_lost:
        fresh = {"state": Job.State.QUEUED, "attempts": 0, "percent": 0, "file": ""}
        if Job.objects.filter(pk=job.pk, state=Job.State.DONE).update(**fresh):
            transaction.on_commit(partial(_announce, str(job.id)))


def run(job_id: str) -> None:
    """Runs a job, unless it is finished or another runner holds it."""
    if job_id in _running_here:
        return
    with transaction.atomic():
        lease = {"state": Job.State.RUNNING, "lease_until": _lease_end()}
        if not _unclaimed().filter(pk=job_id).update(attempts=F("attempts") + 1, **lease):
            return
        job = Job.objects.get(pk=job_id)
    ours = Job.objects.filter(pk=job_id, attempts=job.attempts)
    fields = {"job": job_id, "task": job.task, "attempt": job.attempts}
    _running_here.add(job_id)
    try:
        with _heartbeat(job, ours):
            outcome = _attempt(job)
        if not ours.update(**outcome):
            _discard_file(job, job.attempts)  # another runner has taken over
        logger.info("job %s", outcome["state"], extra={"fields": fields})
    except (OperationalError, InterfaceError):
        # The lease will run out, and a sweep will start it again.
        logger.exception("job lost the database", extra={"fields": fields})
    finally:
        _running_here.discard(job_id)


def sweep() -> None:
    """Queues routine work that is due, and starts each job that nobody holds."""
    queue_routine_work()
    for job_id in waiting():
        (_announce if settings.CELERY_BROKER_URL else run)(job_id)


def queue_routine_work() -> None:
    wal.checkpoint()
    for routine in settings.CHUNG_ROUTINES:
        try:
            import_string(routine)()
        except Exception:
            logger.exception("routine %s failed", routine)


def waiting() -> list[str]:
    """The ids of the jobs that nobody holds, oldest first."""
    return list(map(str, _unclaimed().order_by("made_at").values_list("id", flat=True)))


def _attempt(job: Job) -> dict[str, Any]:
    """Calls the task, and returns what the job's row should now say."""
    for earlier in range(1, job.attempts):
        _discard_file(job, earlier)
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise BadInput("job-cut-off", f"It was cut off {MAX_ATTEMPTS} times. Start it again.")
        result = import_string(settings.CHUNG_TASKS[job.task])(Run(job), **job.arguments)
    except BadInput as error:
        message = str(error)
    except Exception as error:
        full = is_disk_full(error)
        if isinstance(error, OperationalError | InterfaceError) and not full:
            raise
        logger.exception("job failed", extra={"fields": {"job": job.id, "task": job.task}})
        cause = "The server's disk is full" if full else "The server's log has the cause"
        message = f"It could not finish. {cause}."
    else:
        return {"state": Job.State.DONE, "percent": 100, "result": result, "file": job.file}
    _discard_file(job, job.attempts)
    return {"state": Job.State.FAILED, "error": message}


def _discard_file(job: Job, attempt: int) -> None:
    shutil.rmtree(Job(file=f"{job.id}-{attempt}").path, ignore_errors=True)


def _lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.CHUNG_LEASE_SECONDS)


def _unclaimed() -> QuerySet[Job]:
    lapsed = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    return Job.objects.filter(Q(state=Job.State.QUEUED) | lapsed)


def _announce(job_id: str) -> None:
    if not settings.CELERY_BROKER_URL:
        announced.release()
        return
    # They are slow to import, and most commands never need them.
    from kombu.exceptions import OperationalError as BrokerDown

    from casino import celery

    try:
        celery.app.send_task("casino.run", (job_id,), retry=False)
    except BrokerDown:
        logger.warning("the broker is down: job %s waits for a sweep", job_id)


@contextmanager
def _heartbeat(job: Job, ours: QuerySet[Job]) -> Iterator[None]:
    """Renews the lease, and reports progress, while the task runs."""
    done = threading.Event()
    if connection.in_atomic_block:
        done.set()  # another thread could only wait for the caller's lock on the row

    def beat() -> None:
        while not done.wait(1):
            with suppress(Error):
                ours.update(lease_until=_lease_end(), percent=job.percent)
            connection.close_if_unusable_or_obsolete()
        connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
