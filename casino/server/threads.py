"""Runs Django on a fixed set of threads, each of which keeps its database connection.

Each crossing between a thread and the event loop costs as much as a query, so a request crosses
once. a2wsgi's own middleware would cross five times.
"""

import asyncio
from collections.abc import Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import islice
from typing import IO, Any, cast

from a2wsgi.asgi_typing import HTTPScope, Send, SendEvent
from a2wsgi.wsgi import Body, build_environ

from casino.server.lanes import THREADS

_AT_ONCE = 4  # events: more than any answer has, unless it is streamed


class Threads:
    def __init__(self, django: Callable[..., Any]) -> None:
        self._django = django
        # The last to be freed goes first, since a connection is slow the first time at each query.
        self._free = asyncio.LifoQueue[ThreadPoolExecutor]()
        for _ in range(THREADS):
            self._free.put_nowait(ThreadPoolExecutor(1, "django"))

    async def __call__(self, scope: HTTPScope, body: IO[bytes], send: Send) -> None:
        loop, thread = asyncio.get_running_loop(), await self._free.get()
        answer, more = self._answer(scope, body), True
        try:
            while more:
                events = await loop.run_in_executor(thread, list, islice(answer, _AT_ONCE))
                more = len(events) == _AT_ONCE
                for event in events:
                    await send(event)
        finally:
            if more:
                thread.submit(answer.close)
            self._free.put_nowait(thread)

    def _answer(self, scope: HTTPScope, body: IO[bytes]) -> Generator[SendEvent, None, None]:
        started: list[Any] = []
        environ = build_environ(scope, cast(Body, body))
        with closing(self._django(environ, lambda *said: started.extend(said))) as response:
            status, headers = started
            yield {
                "type": "http.response.start",
                "status": int(status[:3]),
                "headers": [(_bytes(name.lower()), _bytes(value)) for name, value in headers],
            }
            for chunk in response:
                yield {"type": "http.response.body", "body": chunk, "more_body": True}
        yield {"type": "http.response.body", "body": b""}


def _bytes(header: str) -> bytes:
    return header.strip().encode("latin-1")
