"""Work that can wait. A job's row is the truth, and whoever holds its lease is running it.

A task is a function `(run: Run, **arguments) -> dict`. It may be started again after a crash, so
it must be safe to repeat; only one attempt's result and file are kept. If its result has a `url`,
the job's page leads there.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import Error, connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from kombu.exceptions import OperationalError as BrokerDown

from casino.models import Job, Role, Staff
from paigow.documents import Json
from paigow.errors import BadInput

logger = logging.getLogger(__name__)

LEASE = timedelta(seconds=30)
MAX_ATTEMPTS = 3

_wake_runner = threading.Event()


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
    task: Callable[..., Json],
    title: str,
    owner: Staff | None,
    *,
    key: str | None = None,
    roles: Sequence[Role] = (),
    **arguments: Any,
) -> Job:
    """Queues `task`. A job with the same `key` is returned instead, unless it failed."""
    fields = {
        "task": f"{task.__module__}.{task.__qualname__}",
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


def run(job_id: str) -> None:
    """Runs a job, unless it is finished or another runner holds it."""
    with transaction.atomic():
        lease = {"state": Job.State.RUNNING, "lease_until": timezone.now() + LEASE}
        if not _unclaimed().filter(pk=job_id).update(attempts=F("attempts") + 1, **lease):
            return
        job = Job.objects.get(pk=job_id)
    ours = Job.objects.filter(pk=job_id, attempts=job.attempts)
    try:
        if job.attempts > MAX_ATTEMPTS:
            raise BadInput(f"It was cut off {MAX_ATTEMPTS} times. Start it again.")
        with _heartbeat(job, ours):
            result = import_string(job.task)(Run(job), **job.arguments)
    except BadInput as error:
        ours.update(state=Job.State.FAILED, error=str(error))
    except Error:
        # The lease will run out, and a sweep will start it again.
        logger.exception("job %s lost the database", job_id)
    except Exception as error:
        logger.exception("job %s failed", job_id)
        cause = error.strerror if isinstance(error, OSError) else "The server's log has the cause"
        ours.update(state=Job.State.FAILED, error=f"It could not finish. {cause}.")
    else:
        ours.update(state=Job.State.DONE, percent=100, result=result, file=job.file)


def sweep() -> None:
    """Queues routine work that is due, and starts each job that nobody holds."""
    for routine in settings.CHUNG_ROUTINES:
        import_string(routine)()
    for job_id in list(_unclaimed().order_by("made_at").values_list("id", flat=True)):
        (_announce if settings.CELERY_BROKER_URL else run)(str(job_id))


def start_embedded_runner() -> None:
    """With no broker, a thread in the server does the work of Celery's worker and beat."""

    def loop() -> None:
        while True:
            _wake_runner.clear()
            try:
                sweep()
            except Exception:
                logger.exception("the sweep failed")
            connection.close()
            _wake_runner.wait(LEASE.total_seconds())

    threading.Thread(target=loop, name="jobs", daemon=True).start()


def _unclaimed() -> QuerySet[Job]:
    lapsed = Q(state=Job.State.RUNNING, lease_until__lt=timezone.now())
    return Job.objects.filter(Q(state=Job.State.QUEUED) | lapsed)


def _announce(job_id: str) -> None:
    if not settings.CELERY_BROKER_URL:
        _wake_runner.set()
        return
    from casino import celery

    try:
        celery.run.apply_async((job_id,), retry=False)
    except BrokerDown:
        logger.warning("the broker is down: job %s waits for a sweep", job_id)


@contextmanager
def _heartbeat(job: Job, ours: QuerySet[Job]) -> Iterator[None]:
    """Renews the lease, and reports progress, while the task runs."""
    done = threading.Event()

    def beat() -> None:
        while not done.wait(1):
            with suppress(Error):
                ours.update(lease_until=timezone.now() + LEASE, percent=job.percent)
            connection.close()

    thread = threading.Thread(target=beat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
