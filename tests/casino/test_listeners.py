import pickle
import socket
from contextlib import ExitStack, suppress

import pytest

from casino.server.listeners import OneEach, listen
from tests.services import free_port


def test_processes_share_the_connections_and_keep_the_port_from_another_server():
    port = free_port()
    with ExitStack() as stack:
        sent = pickle.dumps(OneEach("127.0.0.1", port))
        listeners = [stack.enter_context(pickle.loads(sent)) for _ in range(2)]
        for _ in range(100):
            stack.enter_context(socket.create_connection(("127.0.0.1", port)))
        taken = list(map(accept_all, listeners))
        with pytest.raises(OSError, match="in use"):
            listen("127.0.0.1", port)
    assert sum(taken) == 100
    assert min(taken) > 15  # seven standard deviations from an even share


def accept_all(listener):
    listener.settimeout(0.2)
    count = 0
    with suppress(TimeoutError):
        while True:
            listener.accept()[0].close()
            count += 1
    return count
