"""What Celery's worker runs. It imports this once Django is set up."""

from collections.abc import Iterator
from contextlib import contextmanager

from casino import house, jobs, time_zone
from casino.celery import app


@app.task(name="casino.run")
def run(job_id: str) -> None:
    with _house_in_use():
        jobs.run(job_id)


@app.task(name="casino.sweep")
def sweep() -> None:
    with _house_in_use():
        jobs.sweep()


@contextmanager
def _house_in_use() -> Iterator[None]:
    """Checked for each task, since a worker may outlast a restore or start before the house."""
    house.require()
    with house.in_use():
        time_zone.follow_the_house()
        yield
