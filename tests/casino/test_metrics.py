import uuid
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.server import Caller, Chung
from tests.services import wait_for

TOKEN = "a-token-for-prometheus"


def test_there_are_no_metrics_without_the_token(client, settings, db):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.CHUNG_METRICS_TOKEN = TOKEN
    for given in ("", "Bearer wrong", TOKEN, "Bearer é"):
        assert client.get("/metrics", headers={"Authorization": given}).status_code == 401


@pytest.mark.standalone
def test_any_process_gives_the_whole_servers_figures_and_a_job_runs_apart():
    with Chung("--workers", 2, CHUNG_METRICS_TOKEN=TOKEN) as server:
        dealer = server.open_tables(1, "standard")["T1"]

        def scrape():
            with closing(Caller(server.port, TOKEN)) as caller:
                families = text_string_to_metric_families(caller.ask("GET", "/metrics")[1])
            samples = (sample for family in families for sample in family.samples)
            return {(one.name, *sorted(one.labels.values())): one.value for one in samples}

        for seat in range(1, 7):
            with closing(Caller(server.port, dealer)) as caller:
                version = caller.ask("GET", "/api/v1/tables/T1/")[1]["version"]
                body = {"id": uuid.uuid4().hex, "version": version, "seat": seat, "wager": 10}
                assert caller.ask("POST", "/api/v1/tables/T1/seat/", body)[0] == 200
        for figures in (scrape() for _ in range(4)):
            assert figures["chung_step_seconds_count", "200", "api"] == 6
            assert figures["chung_lock_wait_seconds_count", "table"] >= 6
            assert figures["chung_last_verify_timestamp_seconds",] == 0

        server.call("tests.floor.queue_a_verification")
        wait_for(lambda: scrape()["chung_jobs", "done", "verify"], "the job", 90)
        assert scrape()["chung_last_verify_timestamp_seconds",] > 0
