"""What Celery's worker runs. It imports this once Django is set up."""

from casino import jobs, processes
from casino.celery import app
from casino.runners import house_in_use


@app.task(name="casino.run")
def run(job_id: str) -> None:
    processes.give_way()
    with house_in_use():
        jobs.run(job_id)


@app.task(name="casino.sweep")
def sweep() -> None:
    with house_in_use():
        jobs.sweep()
