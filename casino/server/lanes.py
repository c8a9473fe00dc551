"""Shares out the server's threads, so that requests which wait for a lock cannot take them all.

A request waits for its thread here, on the event loop, where waiting costs nothing and has a limit.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from a2wsgi.asgi_typing import HTTPScope

THREADS = 16
WRITING_THREADS = 10
WRITING_THREADS_EACH = 4  # for one token or browser
# A tablet gives up after 8 seconds. This and CHUNG_LOCK_SECONDS add up to less.
TABLET_SECONDS = 2.0
OTHER_SECONDS = 30.0


class Busy(Exception):
    """No thread came free in time."""


class Lanes:
    def __init__(self) -> None:
        self._any = asyncio.Semaphore(THREADS - 1)  # the last is kept for the health check
        self._writing = asyncio.Semaphore(WRITING_THREADS)
        self._senders: WeakValueDictionary[bytes, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def thread_for(self, scope: HTTPScope) -> AsyncIterator[None]:
        limit = TABLET_SECONDS if scope["path"].startswith("/tablet/") else OTHER_SECONDS
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(limit):
                    for lane in self._lanes_of(scope):
                        await held.enter_async_context(lane)
            except TimeoutError:
                raise Busy from None
            yield

    def _lanes_of(self, scope: HTTPScope) -> list[asyncio.Semaphore]:
        if scope["path"] == "/healthz":
            return []
        if scope["method"] in ("GET", "HEAD"):
            return [self._any]
        headers = dict(scope["headers"])
        sender = headers.get(b"authorization") or headers.get(b"cookie", b"")
        own = self._senders.setdefault(sender, asyncio.Semaphore(WRITING_THREADS_EACH))
        return [own, self._writing, self._any]
