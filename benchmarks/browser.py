"""A signed-in browser's connections, at little cost: hundreds share the cores with the server."""

import asyncio
import re

TIMEOUT_SECONDS = 8  # as a tablet's
_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]
_LENGTH = re.compile(r"\ncontent-length: (\d+)")
_COOKIE = re.compile(r"\nset-cookie: (\w+)=(\w+)")


class Browser:
    """It keeps its connections open, and opens another only while they are all in use."""

    def __init__(self, port: int, session: str) -> None:
        self._port, self._cookies = port, {"sessionid": session}
        self._free: list[_Connection] = []

    async def load(self, path: str) -> str:
        status, page = await self._ask(f"GET {path}", "Accept: text/html")
        if status != 200:
            raise RuntimeError(f"{path}: {status}")
        return page

    async def poll(self, path: str) -> tuple[int, str]:
        return await self._ask(f"GET {path}", "HX-Request: true")

    async def post(self, path: str, body: str) -> tuple[int, str]:
        headers = (
            "Content-Type: application/json",
            f"Content-Length: {len(body.encode())}",
            f"X-CSRFToken: {self._cookies['csrftoken']}",
        )
        return await self._ask(f"POST {path}", *headers, body=body)

    def close(self) -> None:
        while self._free:
            self._free.pop()[1].close()

    async def _connect(self) -> _Connection:
        return await asyncio.open_connection("127.0.0.1", self._port)

    async def _ask(self, request: str, *headers: str, body: str = "") -> tuple[int, str]:
        """The status is 0 if no answer came."""
        cookies = "; ".join(map("=".join, self._cookies.items()))
        lines = (f"{request} HTTP/1.1", "Host: localhost", f"Cookie: {cookies}", *headers, "", body)
        self._free = [pair for pair in self._free if not pair[0].at_eof()]
        reader, writer = self._free.pop() if self._free else await self._connect()
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                writer.write("\r\n".join(lines).encode())
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                length = _LENGTH.search(head)
                content = await reader.readexactly(int(length[1])) if length else b""
        except (OSError, asyncio.IncompleteReadError):
            writer.close()
            return 0, ""
        self._free.append((reader, writer))
        self._cookies.update(_COOKIE.findall(head))
        return int(head.split()[1]), content.decode()
