"""The production set-up of the manual, really run: servers, Redis, a Celery worker and beat."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook
from pypdf import PdfReader

from tests.faults.floor import Floor
from tests.forms import hidden_fields
from tests.server import ALL_DAYS, Celery, Chung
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


class Desk:
    """Someone signed in, who opens pages and sends their forms as a browser would."""

    def __init__(self, server, username, role):
        self.site = f"http://127.0.0.1:{server.port}"
        self.browser = build_opener(ProxyHandler({}))
        session = server.call("tests.faults.tasks.sign_in", username, role)
        token = "t" * 32
        self.browser.addheaders = [
            ("Cookie", f"{session}; csrftoken={token}"),
            ("X-CSRFToken", token),
        ]

    def open(self, path, form=None):
        """The path that it ends at, and the content."""
        body = None if form is None else urlencode(form).encode()
        with self.browser.open(self.site + path, body) as answer:
            return answer.url.removeprefix(self.site), answer.read()

    def read(self, path):
        return self.open(path)[1].decode()

    def send(self, path, **form):
        return self.open(path, hidden_fields(self.read(path)) | form)[0]


def book_a_past_day(server):
    # Noon, three days ago: a gaming day that is over and within catching up, whatever the hour.
    day = str(datetime.now(UTC).date() - timedelta(days=3))
    server.run("import_rounds", "--create", "-", input=json.dumps(a_record(at=f"{day}T12:00:00Z")))
    return day


def done_by(worker, task):
    def jobs():
        done = (line for line in log_of(worker) if line["message"] == "job done")
        return [line["job"] for line in done if line["task"] == task]

    return wait_for(jobs, f"the worker to finish {task}")


def test_two_approvals_at_once_book_one_correction_and_the_worker_audits_it(house, tmp_path):
    server, day = house.server, book_a_past_day(house.server)
    asker, *approvers = (Desk(server, f"pit{number}", "pit") for number in (1, 2, 3))
    proposal = asker.send("/pit/rounds/R1/void/", reason="A misdeal")
    forms = [hidden_fields(desk.read(proposal)) | {"approve": ""} for desk in approvers]
    with ThreadPoolExecutor(3) as threads:
        hold = "tests.faults.tasks.while_a_table_is_held"
        held = threads.submit(server.call, hold, "T1", 2, str(tmp_path))
        wait_for(lambda: (tmp_path / "held").exists() or held.done(), "the table to be held")
        ends = threads.map(lambda desk, form: desk.open(proposal, form)[0], approvers, forms)
        assert sorted(ends) == [proposal, "/pit/rounds/R1/"]
        held.result()
    assert len(json.loads(server.run("export_rounds", *ALL_DAYS))["corrections"]) == 1

    asker.send("/pit/integrity/")
    (job,) = done_by(house.worker, "verify")
    assert "The record is intact: 1 round" in asker.read(f"/jobs/{job}/")

    audit = asker.send("/pit/integrity/re-audit/", first=day, last=day)
    (job,) = done_by(house.worker, "re-audit")
    sums = outcome(server, job)["result"]["sums"]
    assert (sums["rounds"], sums["changed"], sums["house_now"]) == (1, 0, 0)
    assert asker.read(f"{audit}csv/").splitlines() == ["round,table,day,house_change,changes"]


def test_the_worker_makes_long_exports_and_the_daily_pack_before_and_after_the_close(house):
    day = book_a_past_day(house.server)
    accountant = Desk(house.server, "books", "accounting")
    get = accountant.open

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
    heads = [line for line in house.server.run("verify").splitlines() if line[0] != "#"]
    accountant.send(f"/books/days/{day}/", reason="No chips were counted")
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
