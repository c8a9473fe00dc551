"""The sockets that the server listens on."""

import socket
from collections.abc import Callable
from dataclasses import dataclass


def listen(host: str, port: int, shared: bool = False) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=1024, reuse_port=shared)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def reserve(listener: socket.socket) -> socket.socket:
    """Closes `listener`, and keeps its port for shared listeners, which may be slow to start.

    A second server could otherwise join them, and be dealt half of this one's connections.
    """
    holder = socket.socket(listener.family)
    with listener:
        for each in (listener, holder):
            each.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        if listener.family == socket.AF_INET6:
            holder.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 1)
        # Only for the bind, which an earlier server's closed connections would hinder.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(listener.getsockname())
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 0)
    return holder


@dataclass(frozen=True)
class OneEach:
    """Arrives in each process that it is sent to as a socket of that process's own.

    Linux then deals connections out evenly. From one socket, the first process would take most.
    """

    host: str
    port: int

    def __reduce__(self) -> tuple[Callable[..., socket.socket], tuple[str, int, bool]]:
        return listen, (self.host, self.port, True)
