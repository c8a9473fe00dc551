from contextlib import nullcontext
from functools import partial

import pytest

from casino import jobs
from casino.models import Job
from paigow.odds import main_odds
from rulebook.odds import runs


@pytest.fixture
def finish_jobs(monkeypatch):
    """Runs what is queued, with short simulations."""
    monkeypatch.setattr(runs, "main_odds", partial(main_odds, deals=20_000))
    # The heartbeat's own connection would wait on this test's open transaction.
    monkeypatch.setattr(jobs, "_heartbeat", lambda *_: nullcontext())

    def finish():
        for job in Job.objects.filter(state=Job.State.QUEUED):
            jobs.run(str(job.id))

    return finish
