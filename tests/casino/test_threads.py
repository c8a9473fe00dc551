"""Each request has one thread from start to end, and gives it back."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO

import pytest

from casino.server.lanes import THREADS
from casino.server.threads import Threads

SCOPE = {"method": "POST", "path": "/", "query_string": b"", "http_version": "1.1"}


def echo(used):
    """An application that streams the body back, a byte at a time, and notes its threads."""

    def app(environ, start_response):
        start_response("201 Created", [("Set-Cookie", " a=b")])

        def chunks():
            try:
                while byte := environ["wsgi.input"].read(1):
                    used.append(threading.get_ident())
                    yield byte
            finally:
                used.append(("closed", threading.get_ident()))

        return chunks()

    return app


def run(coroutine):
    # Playwright may be running an event loop on this thread.
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, asyncio.wait_for(coroutine, 60)).result()


@pytest.mark.parametrize("size", range(8))
def test_an_answer_of_any_length_arrives_whole_and_is_closed_on_its_own_thread(size):
    used, sent, body = [], [], b"abcdefg"[:size]

    async def send(event):
        sent.append(event)

    run(Threads(echo(used))(SCOPE, BytesIO(body), send))
    start, *pieces = sent
    assert (start["status"], start["headers"]) == (201, [(b"set-cookie", b"a=b")])
    assert b"".join(piece["body"] for piece in pieces) == body
    assert [piece.get("more_body", False) for piece in pieces] == [True] * size + [False]
    assert used == [used[-1][1]] * size + [("closed", used[-1][1])]


def test_answers_that_are_cut_off_are_closed_and_all_share_the_warm_thread():
    used = []
    threads = Threads(echo(used))

    async def lost(event):
        raise ConnectionError

    async def heard(event):
        pass

    async def ask():
        for send in [lost] * THREADS + [heard]:
            with suppress(ConnectionError):
                await threads(SCOPE, BytesIO(b"abcdefg"), send)

    run(ask())
    assert [each for each in used if each != used[0]] == [("closed", used[0])] * (THREADS + 1)
