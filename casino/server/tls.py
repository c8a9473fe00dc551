"""TLS and plain HTTP on one port.

A tablet that does not yet trust the house must fetch its certificate over plain HTTP, which is also
what a browser tries when someone types an address. `certificate_views` allows nothing else.
"""

import asyncio
import socket
import ssl
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from typing import Any, Final, cast

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from casino.server import certificates

_TLS_HANDSHAKE: Final = b"\x16"
_FIRST_BYTE_SECONDS: Final = 30

# The event loop keeps only weak references to its tasks.
_opening: set[asyncio.Task[None]] = set()


class SharedPort(asyncio.Protocol):
    """Uvicorn's protocol for a new connection. It hands over to HTTP, with or without TLS."""

    def __init__(self, **options: Any) -> None:
        self.http = partial(HttpToolsProtocol, **options)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        # The transport would consume the first byte, so carry on with a copy of its socket.
        caller = transport.get_extra_info("socket").dup()
        cast(asyncio.Transport, transport).abort()
        task = asyncio.create_task(self._hand_over(caller))
        _opening.add(task)
        task.add_done_callback(_opening.discard)

    async def _hand_over(self, caller: socket.socket) -> None:
        # A caller may hang up, stay silent or refuse the certificate.
        with caller, suppress(ConnectionError, TimeoutError, ssl.SSLError):
            context = None
            if await _first_byte(caller) == _TLS_HANDSHAKE:
                month = datetime.now(UTC).date().replace(day=1)
                context = _context(caller.getsockname()[0], month)
            loop = asyncio.get_running_loop()
            await loop.connect_accepted_socket(self.http, caller.dup(), ssl=context)


async def _first_byte(caller: socket.socket) -> bytes:
    loop, arrived = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(caller.fileno(), arrived.set)
    try:
        await asyncio.wait_for(arrived.wait(), _FIRST_BYTE_SECONDS)
    finally:
        loop.remove_reader(caller.fileno())
    return caller.recv(1, socket.MSG_PEEK)


@lru_cache(maxsize=64)
def _context(address: str, month: date) -> ssl.SSLContext:
    """For the address that was called, whatever the machine's is today. Each month renews it."""
    return certificates.authority().server_context([address, *certificates.server_names()])
