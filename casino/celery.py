"""Celery carries only job ids: the job's row is the truth. Start it with `celery -A casino`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

app = Celery("chung")
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.setup_logging.connect
def keep_our_logging(**signal: object) -> None:
    """With any receiver here, Celery leaves the log as Django's settings made it."""


@app.task(name="casino.run")
def run(job_id: str) -> None:
    from casino import jobs

    with _in_the_house():
        jobs.run(job_id)


@app.task(name="casino.sweep")
def sweep() -> None:
    from casino import jobs

    with _in_the_house():
        jobs.sweep()


@contextmanager
def _in_the_house() -> Iterator[None]:
    """For each task, since a worker may outlast a restore or start before the house does."""
    from casino import house, time_zone

    house.require()
    with house.in_use():
        time_zone.follow_the_house()
        yield
