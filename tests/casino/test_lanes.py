"""Requests that wait cannot take every thread."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

from casino.server import lanes
from casino.server.gate import Gate
from tests.support import ROOT


def flood(requests):
    """Sends them at once to an app that holds each write. Gives those it saw, and each status."""
    reached, statuses = [], {}

    async def main():
        go_on = asyncio.Event()

        async def app(scope, body, send):
            reached.append(scope["path"])
            if "stuck" in scope["path"]:
                await go_on.wait()
            await send({"type": "http.response.start", "status": 200})

        async def ask(number, method, path, sender):
            async def receive():
                return {"type": "http.request"}

            async def send(event):
                statuses.setdefault(number, event.get("status"))

            scope = {"type": "http", "method": method, "path": path}
            await gate(scope | {"headers": [(b"cookie", sender.encode())]}, receive, send)

        gate = Gate(app)
        asked = [asyncio.create_task(ask(n, *request)) for n, request in enumerate(requests)]
        while len(statuses) + sum("stuck" in path for path in reached) < len(requests):
            await asyncio.sleep(0.01)
        go_on.set()
        await asyncio.gather(*asked)

    # Playwright may be running an event loop on this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, main()).result()
    return reached, [statuses[number] for number in range(len(requests))]


def test_one_tablets_retries_leave_threads_for_the_other_tables(monkeypatch):
    monkeypatch.setattr(lanes, "TABLET_SECONDS", 0.05)
    _, statuses = flood([*[("POST", "/tablet/stuck/", "T1")] * 30, ("POST", "/tablet/T2/", "T2")])
    assert statuses == [200] * 4 + [503] * 26 + [200]


def test_a_floor_of_stuck_tablets_leaves_threads_for_pages_and_the_health_check(monkeypatch):
    monkeypatch.setattr(lanes, "TABLET_SECONDS", 0.05)
    steps = [("POST", "/tablet/stuck/", f"T{number}") for number in range(30)]
    polls = [("GET", "/tablet/stuck/", f"T{number}") for number in range(30)]
    reached, statuses = flood([*steps, ("GET", "/pit/", "pit"), *polls, ("GET", "/healthz", "")])
    assert (statuses[30], statuses[-1]) == (200, 200)
    assert reached.count("/tablet/stuck/") == lanes.THREADS - 1


def test_the_server_gives_up_before_a_tablet_does(settings):
    script = (ROOT / "static/tables/tablet/server.js").read_text()
    [tablet_ms] = re.findall(r"TIMEOUT_MS = (\d+)", script)
    assert int(tablet_ms) / 1000 > lanes.TABLET_SECONDS + settings.CHUNG_LOCK_SECONDS


def test_cameras_cannot_take_the_threads_that_steps_need(monkeypatch):
    monkeypatch.setattr(lanes, "TABLET_SECONDS", 0.05)
    monkeypatch.setattr(lanes, "READ_SECONDS", 0.05)
    reads = [("POST", "/tablet/tables/stuck/camera/read/", f"T{number}") for number in range(20)]
    posts = [("POST", "/api/v1/tables/stuck/picture/", f"T{number}") for number in range(20)]
    steps = [("POST", "/tablet/stuck/", f"T{number}") for number in range(lanes.WRITING_THREADS)]
    _, statuses = flood([*reads, *posts, *steps, ("GET", "/pit/", "pit")])
    assert statuses == [200] * 2 + [503] * 18 + [200] + [503] * 19 + [200] * 11
