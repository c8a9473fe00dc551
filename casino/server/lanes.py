"""Shares out the server's threads, so that requests which wait for a lock cannot take them all.

A request waits for its thread here, on the event loop, where waiting costs nothing and has a limit.
"""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from weakref import WeakValueDictionary

from a2wsgi.asgi_typing import HTTPScope

THREADS = 16
WRITING_THREADS = 10
WRITING_THREADS_EACH = 4  # for one token or browser
# Cameras' requests have lanes of their own, so that no step waits behind one.
READING_THREADS = 2
PICTURE_THREADS = 1
# A tablet gives up after 8 seconds. This and CHUNG_LOCK_SECONDS add up to less.
TABLET_SECONDS = 2.0
OTHER_SECONDS = 30.0
READ_SECONDS = 4.0

_READ = re.compile(r"/tablet/tables/[^/]+/camera/read/")
PICTURE = re.compile(r"/api/v1/tables/[^/]+/picture/")


class Busy(Exception):
    """No thread came free in time."""


class Lanes:
    def __init__(self) -> None:
        self._any = asyncio.Semaphore(THREADS - 1)  # the last is kept for the health check
        self._writing = asyncio.Semaphore(WRITING_THREADS)
        self._reading = asyncio.Semaphore(READING_THREADS)
        self._pictures = asyncio.Semaphore(PICTURE_THREADS)
        self._senders: WeakValueDictionary[bytes, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def thread_for(self, scope: HTTPScope) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            try:
                async with asyncio.timeout(_longest_wait(scope["path"])):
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
        if _READ.fullmatch(scope["path"]):
            return [self._reading, self._any]
        if PICTURE.fullmatch(scope["path"]):
            return [self._pictures, self._any]
        headers = dict(scope["headers"])
        sender = headers.get(b"authorization") or headers.get(b"cookie", b"")
        own = self._senders.setdefault(sender, asyncio.Semaphore(WRITING_THREADS_EACH))
        return [own, self._writing, self._any]


def _longest_wait(path: str) -> float:
    if _READ.fullmatch(path):
        return READ_SECONDS
    # A picture that waited any longer would pass for a fresh one.
    return (
        TABLET_SECONDS if path.startswith("/tablet/") or PICTURE.fullmatch(path) else OTHER_SECONDS
    )
