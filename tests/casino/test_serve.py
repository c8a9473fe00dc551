import json
import socket
from contextlib import closing

import pytest

from casino.server import listeners
from casino.server.gate import RateLimit
from tests.server import Caller, Chung

pytestmark = pytest.mark.standalone

MIB = 1024 * 1024


@pytest.fixture(scope="module")
def server():
    with Chung(PYTHONWARNINGS="default") as server:
        server.token = server.open_tables(1, "standard")["T1"]
        yield server


@pytest.fixture
def caller(server):
    with closing(Caller(server.port, server.token)) as caller:
        yield caller


def test_a_first_start_leads_to_the_administrator_with_no_warnings(server, caller):
    assert caller.ask("GET", "/static/casino/chung.css")[0] == 200
    assert "administrator" in caller.ask("GET", "/setup/")[1]
    serving, next_step = server.log.splitlines()
    assert f"http://127.0.0.1:{server.port}/" in serving
    assert "/setup/?code=" in next_step
    assert (server.folder / "data/keys/secret.key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("path", "kind", "size", "limit"),
    [
        ("/api/v1/rounds/", "application/json", MIB + 1, "1 MiB"),
        ("/sign-in/", "multipart/form-data; boundary=x", 8 * MIB + 1, "8 MiB"),
        ("/import/", "multipart/form-data; boundary=x", 4097 * MIB + 1, "4,097 MiB"),
    ],
)
def test_an_oversized_body_is_refused_before_any_of_it_is_sent(caller, path, kind, size, limit):
    status, answer = caller.ask("POST", path, **{"Content-Type": kind, "Content-Length": size})
    assert status == 413
    assert limit in (answer["error"] if path.startswith("/api/") else answer)


def test_a_body_in_chunks_is_read_and_has_the_same_limit(caller):
    status, answer = caller.ask("POST", "/api/v1/rounds/", iter([b'{"id": "R1", ', b'"dise": 1}']))
    assert (status, "dise" in answer["error"]) == (400, True)
    assert caller.ask("POST", "/api/v1/rounds/", iter([b" " * MIB] * 2))[0] == 413


def test_half_a_request_does_nothing(server, caller):
    body = json.dumps({"id": "half", "version": 1, "seat": 1, "wager": 25})
    head = (
        f"POST /api/v1/tables/T1/seat/ HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {server.token}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body) + 1}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", server.port)) as cut:
        cut.sendall((head + body).encode())
        cut.shutdown(socket.SHUT_WR)
        assert cut.recv(1) == b""
    assert caller.ask("GET", "/api/v1/tables/T1/")[1]["seats"] == []


def test_an_unknown_route_or_host_is_refused_in_json(caller):
    status, answer = caller.ask("GET", "/api/v1/nothing/")
    assert (status, answer["code"]) == (404, "not-found")
    status, answer = caller.ask("GET", "/api/v1/tables/T1/", Host="elsewhere.example")
    assert (status, "CHUNG_HOSTS" in answer["error"]) == (400, True)


def test_a_flood_is_refused_with_429():
    with Chung(CHUNG_RATE_LIMIT="5") as server, closing(Caller(server.port)) as caller:
        answers = [caller.ask("GET", "/api/v1/tables/T1/") for _ in range(20)]
    assert answers[0][0] == 401
    assert (429, "too-many-requests") in [(status, body["code"]) for status, body in answers]


def test_the_rate_limit_admits_a_burst_then_refills_for_each_address(settings):
    limit = RateLimit(settings.CHUNG_RATE_LIMIT)
    assert sum(limit.admits("integrator", 0) for _ in range(13_000)) == 12_000
    assert limit.admits("tablet", 0)
    assert sum(limit.admits("integrator", 1) for _ in range(300)) == 200


def test_a_taken_port_is_named(server):
    with pytest.raises(RuntimeError, match=f"cannot listen on 127.0.0.1:{server.port}"):
        server.run("serve", "--port", server.port)


def test_a_port_stays_taken_while_its_workers_start():
    with listeners.reserve(listeners.listen("127.0.0.1", 0)) as held:
        address = held.getsockname()
        with pytest.raises(OSError, match="in use"):
            listeners.listen(*address)
        with listeners.listen(*address, shared=True) as worker, socket.create_connection(address):
            worker.accept()[0].close()


def test_help_lists_our_commands_and_not_djangos(server):
    listed = [line.split()[0] for line in server.run("help").splitlines() if line[:2] == "  "]
    assert {"serve", "settle", "import_rounds", "token", "verify", "odds"} <= set(listed)
    assert "runserver" not in listed


def test_a_database_from_a_later_release_is_refused():
    later = (
        "from django.db import connection; from django.db.migrations import recorder;"
        "recorder.MigrationRecorder(connection).record_applied('tables', '9999_later')"
    )
    with Chung() as server:
        server.run("shell", "-c", later)
        with pytest.raises(RuntimeError, match="from a later release"):
            server.run("token", "someone", "--role", "pit")
