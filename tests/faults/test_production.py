"""The set-up of docs/running.md, really run: server processes, Redis, a Celery worker and beat."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from tests.faults.floor import Floor
from tests.server import Celery, Chung
from tests.services import wait_for
from tests.support import a_record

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


def test_the_worker_makes_long_exports_and_beat_asks_for_the_daily_pack(house):
    # Noon, three days ago: a gaming day that is over and within catching up, whatever the hour.
    day = str(datetime.now(UTC).date() - timedelta(days=3))
    record = json.dumps(a_record(at=f"{day}T12:00:00Z"))
    house.server.run("import_rounds", "--create", "-", input=record)
    browser, site = build_opener(ProxyHandler({})), f"http://127.0.0.1:{house.server.port}"
    browser.addheaders = [("Cookie", house.server.call("tests.faults.tasks.sign_in_accountant"))]

    def get(path):
        with browser.open(site + path) as answer:
            return answer.url, answer.read()

    def download(job):
        wait_for(lambda: job in [line.get("job") for line in log_of(house.worker)], "the worker")
        return get(f"/jobs/{job}/download/")[1]

    def export(format):
        url, _ = get(f"/books/reports/rake/?from=2020-01-01&to={day}&by=day&format={format}")
        return download(url.split("/")[-2])

    def pack():
        return ZipFile(io.BytesIO(download(house.server.call("tests.faults.tasks.pack_of", day))))

    def printed(pdf):
        return PdfReader(io.BytesIO(pdf)).pages[0].extract_text()

    lines = csv.reader(export("csv").decode().splitlines())
    assert [day, "1", "0.65"] in [line[:3] for line in lines]
    assert load_workbook(io.BytesIO(export("xlsx"))).active["C8"].value == 0.65
    assert "$0.65" in printed(export("pdf"))

    assert "(not closed)" in printed(pack().read(f"pack-{day}.pdf"))
    heads = house.server.call("tests.faults.tasks.close", day)
    final = pack()
    assert "(closed)" in printed(final.read(f"pack-{day}.pdf"))
    assert final.read(f"chain-heads-{day}.txt").decode().splitlines()[1:] == heads


def test_with_no_broker_a_job_outlives_its_server(tmp_path):
    with Chung(**SHORT_LEASE) as server:
        job = start_job(server, tmp_path)
        wait_for((tmp_path / "started-1").exists, "the job to start")
        server.kill()
        (tmp_path / "go").touch()
        server.start()
        assert outcome(server, job) == {"state": "done", "result": {"attempt": 2}, "files": ["0"]}
