"""The set-up of docs/running.md, really run: server processes, Redis, a Celery worker and beat."""

import json
from types import SimpleNamespace

import pytest

from tests.faults.floor import Floor
from tests.server import Celery, Chung
from tests.services import wait_for

pytestmark = pytest.mark.standalone

SHORT_LEASE = {"DJANGO_SETTINGS_MODULE": "tests.faults.settings"}
WORKER = ["worker", "--concurrency", "1"]


@pytest.fixture
def house(postgres, redis):
    where = {"DATABASE_URL": postgres.new_database(), "CELERY_BROKER_URL": redis.url()}
    with (
        Chung("--workers", 2, CHUNG_LOG_LEVEL="info", **where, **SHORT_LEASE) as server,
        Celery(server, *WORKER) as worker,
        Celery(server, "beat"),
    ):
        yield SimpleNamespace(server=server, worker=worker)


def start_job(server, folder):
    return server.call("tests.faults.tasks.start", str(folder))


def outcome(server, job):
    return server.call("tests.faults.tasks.outcome", job)


def log_of(service):
    return [json.loads(line) for line in service.log.splitlines() if line.startswith("{")]


def test_play_goes_on_without_redis_and_the_job_runs_when_it_is_back(house, redis, tmp_path):
    (tmp_path / "go").touch()
    assert outcome(house.server, start_job(house.server, tmp_path))["state"] == "done"
    with Floor(house.server) as floor:
        floor.play_on()
        redis.kill()
        job = start_job(house.server, tmp_path)
        floor.play_on(2)
    assert floor.retries == 0

    redis.start()
    count = str(len(floor.acknowledged))
    assert outcome(house.server, job) == {
        "state": "done",
        "result": {"attempt": 1},
        "files": [count],
    }
    floor.check_books()
    assert any(line.get("job") == job for line in log_of(house.worker))
    requests = [line for line in log_of(house.server) if line.get("path") == "/api/v1/rounds/"]
    assert {(line["method"], line["status"]) for line in requests} == {("POST", 201)}


def test_a_job_whose_worker_is_killed_finishes_once(house, tmp_path):
    job = start_job(house.server, tmp_path)
    wait_for((tmp_path / "started-1").exists, "the job to start")
    house.worker.kill()
    (tmp_path / "go").touch()
    house.worker.start()
    assert outcome(house.server, job) == {"state": "done", "result": {"attempt": 2}, "files": ["0"]}
    assert not (tmp_path / "started-3").exists()


def test_with_no_broker_a_job_outlives_its_server(tmp_path):
    with Chung(**SHORT_LEASE) as server:
        job = start_job(server, tmp_path)
        wait_for((tmp_path / "started-1").exists, "the job to start")
        server.kill()
        (tmp_path / "go").touch()
        server.start()
        assert outcome(server, job) == {"state": "done", "result": {"attempt": 2}, "files": ["0"]}
