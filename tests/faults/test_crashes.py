import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from random import Random

import pytest

from tests.faults.floor import Floor
from tests.server import Caller, Chung
from tests.services import wait_for

pytestmark = pytest.mark.standalone

KILLS = 5


def test_killing_the_server_loses_no_acknowledged_round(database_url):
    moments = Random(8)
    with Chung(DATABASE_URL=database_url) as server:
        with Floor(server) as floor:
            for _ in range(KILLS):
                floor.play_on()
                time.sleep(moments.uniform(0, 0.3))
                server.kill()
                server.start()
            floor.play_on()
        assert floor.retries >= KILLS
        floor.check_books()


def test_play_resumes_when_postgresql_comes_back(postgres):
    with Chung(DATABASE_URL=postgres.new_database()) as server:
        with Floor(server) as floor, closing(Caller(server.port, floor.tokens["T1"])) as caller:
            floor.play_on(2)
            postgres.stop()
            health = caller.ask("GET", "/healthz")
            api = caller.ask("GET", "/api/v1/tables/T1/")
            page = caller.ask("GET", "/sign-in/", Accept="text/html")
            postgres.start()
            floor.play_on(2)
        assert (health[0], api[0], page[0]) == (503, 503, 503)
        assert api[1]["code"] == "unavailable"
        assert "The database is busy or not answering" in page[1]
        assert "Traceback" not in page[1]
        floor.check_books()


def test_servers_that_start_together_on_an_empty_database_all_come_up(database_url, tmp_path):
    servers = [Chung(DATABASE_URL=database_url) for _ in range(3)]
    with ExitStack() as running:
        for server in servers:
            if not database_url:  # else they are as on three machines, with only it in common
                server.env["CHUNG_DATA"] = str(tmp_path)
            running.push(server)
            server.launch()
        for server in servers:
            server.wait()
        servers[0].run("verify")
        assert [len(server.log.splitlines()) for server in servers] == [2, 2, 2]


def test_workers_end_when_their_supervisor_is_killed():
    def port_is_free():
        with suppress(OSError), socket.create_server(("127.0.0.1", server.port)):
            return True
        return False

    with Chung("--workers", 2) as server:
        server.process.kill()
        assert wait_for(port_is_free, "the workers to end")


def test_a_frozen_broker_does_not_hang_whoever_starts_a_job(redis, tmp_path):
    env = {"CELERY_BROKER_URL": redis.url(), "DJANGO_SETTINGS_MODULE": "tests.faults.settings"}
    with Chung(**env) as server, ThreadPoolExecutor(1) as thread:
        redis.process.send_signal(signal.SIGSTOP)
        try:
            job = thread.submit(server.call, "tests.faults.tasks.start", str(tmp_path))
            wait_for(job.done, "the job to be queued")
            assert job.result()
        finally:
            redis.process.send_signal(signal.SIGCONT)
