"""Stands between the network and Django: limits on size and rate, and the request log.

It runs on the event loop, so a refusal is instant and a slow sender does not hold a thread.
"""

import logging
import math
import shutil
import tempfile
import time
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import IO

from a2wsgi.asgi_typing import HTTPScope, Receive, Send, SendEvent
from django.conf import settings

from casino import metrics
from casino.refusals import DISK_FULL, refusal
from casino.server.lanes import PICTURE, Busy, Lanes
from casino.spreadsheet.limits import MAX_UPLOAD_BYTES

logger = logging.getLogger("casino.requests")

MIB = 1024 * 1024
# Both leave room for the reader of a record or a file to refuse it in its own words.
MAX_API_BYTES = MIB
MAX_PAGE_BYTES = 8 * MIB

BUSY = "The server is busy, so nothing was done. Try again."


class RateLimit:
    """A bucket for each address, which holds a minute's requests and refills steadily."""

    MAX_ADDRESSES = 10_000

    def __init__(self, a_minute: int) -> None:
        self.a_minute = a_minute
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def admits(self, address: str, now: float) -> bool:
        left, then = self._buckets.pop(address, (self.a_minute, now))
        left = min(self.a_minute, left + (now - then) * self.a_minute / 60)
        self._buckets[address] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > self.MAX_ADDRESSES:
            self._buckets.popitem(last=False)
        return left >= 1


class Gate:
    def __init__(
        self,
        app: Callable[[HTTPScope, IO[bytes], Send], Awaitable[None]],
        is_idle: Callable[[HTTPScope], Awaitable[bool]] | None = None,
    ) -> None:
        """`is_idle` says whether a request can be answered with 204, and so needs no thread."""
        self.app, self.is_idle = app, is_idle
        self.rate = RateLimit(settings.CHUNG_RATE_LIMIT)
        self.lanes = Lanes()
        self.arriving_bytes = 0

    async def __call__(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        address, started = (scope.get("client") or ("",))[0], time.monotonic()
        # Not the query string, which can hold the set-up code or a player's name.
        fields: dict[str, object] = {"method": scope["method"], "path": scope["path"]}

        async def send_and_log(event: SendEvent) -> None:
            if event["type"] == "http.response.start":
                ms = round(1000 * (time.monotonic() - started), 1)
                fields.update(status=event["status"], ms=ms, address=address)
                metrics.answered(scope["method"], scope["path"], event["status"], ms / 1000)
                logger.info("request", extra={"fields": fields})
            await send(event)

        if self.rate.admits(address, started):
            if self.is_idle and await self.is_idle(scope):
                return await _no_content(send_and_log)
            return await self._admit(scope, receive, send_and_log)
        message = f"Too many requests: the limit is {self.rate.a_minute:,} a minute. Try again."
        wait = math.ceil(60 / self.rate.a_minute)
        return await _refuse(scope, send_and_log, HTTPStatus.TOO_MANY_REQUESTS, message, wait)

    async def _admit(self, scope: HTTPScope, receive: Receive, send: Send) -> None:
        stated = int(dict(scope["headers"]).get(b"content-length", 0))
        limit = _limit(scope["path"], stated)
        if stated > limit:
            return await _too_large(scope, send, limit)
        if stated > MAX_PAGE_BYTES and not self._has_room_for(stated):
            return await _refuse(scope, send, HTTPStatus.INSUFFICIENT_STORAGE, DISK_FULL, 5)
        self.arriving_bytes += stated
        try:
            with tempfile.SpooledTemporaryFile(MIB) as body:
                return await self._take_in(scope, receive, send, body, stated, limit)
        finally:
            self.arriving_bytes -= stated

    def _has_room_for(self, size: int) -> bool:
        """An upload is on the disk three times over before its first two copies are deleted."""
        folders = (tempfile.gettempdir(), settings.CHUNG_DATA)
        free = min(shutil.disk_usage(folder).free for folder in folders)
        return 4 * (self.arriving_bytes + size) < free

    async def _take_in(
        self,
        scope: HTTPScope,
        receive: Receive,
        send: Send,
        body: IO[bytes],
        stated: int,
        limit: int,
    ) -> None:
        more = True
        while more:
            event = await receive()
            if event["type"] != "http.request":
                return None  # the sender has gone, and half a request must do nothing
            body.write(event.get("body", b""))
            more = event.get("more_body", False)
            if body.tell() > limit:
                return await _too_large(scope, send, limit)
        size = body.tell()
        if size != stated:  # it came in chunks, which Django would read as empty
            scope["headers"] = [*scope["headers"], (b"content-length", b"%d" % size)]
        body.seek(0)
        try:
            async with self.lanes.thread_for(scope):
                return await self.app(scope, body, send)
        except Busy:
            return await _refuse(scope, send, HTTPStatus.SERVICE_UNAVAILABLE, BUSY, 1)


def _limit(path: str, stated: int) -> int:
    if path.startswith("/api/") and not PICTURE.fullmatch(path):
        return MAX_API_BYTES
    # A browser states an upload's size, so the disk can be asked for room before it is sent.
    return MAX_UPLOAD_BYTES + MIB if stated and path.endswith("/import/") else MAX_PAGE_BYTES


async def _too_large(scope: HTTPScope, send: Send, limit: int) -> None:
    message = f"The request is too large: the limit is {limit // MIB:,} MiB."
    await _refuse(scope, send, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)


async def _no_content(send: Send) -> None:
    headers = [(b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": 204, "headers": headers})
    await send({"type": "http.response.body", "body": b""})


async def _refuse(
    scope: HTTPScope, send: Send, status: HTTPStatus, message: str, retry_seconds: int = 0
) -> None:
    accept = dict(scope["headers"]).get(b"accept", b"").decode("latin-1")
    response = refusal(scope["path"], accept, status, message, retry_seconds)
    response["Content-Length"] = len(response.content)
    headers = [(name.encode(), value.encode()) for name, value in response.items()]
    await send({"type": "http.response.start", "status": status.value, "headers": headers})
    await send({"type": "http.response.body", "body": response.content})
