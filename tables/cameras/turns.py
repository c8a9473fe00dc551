"""Reading takes a core, so all of a server's processes share turns on half of its cores."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from typing import Final

from django.core.files import locks

from paigow.errors import Conflict
from tables.cameras import files

TURNS: Final = max((os.cpu_count() or 1) // 2, 1)
WAIT_SECONDS: Final = 4.0
_RETRY_SECONDS: Final = 0.02


@contextmanager
def turn_to_read() -> Iterator[None]:
    """Each turn is a locked file, which the system frees even if its holder is killed."""
    folder, until = files.folder("turns"), time.monotonic() + WAIT_SECONDS
    folder.mkdir(parents=True, exist_ok=True)
    for number in cycle(range(TURNS)):
        with (folder / str(number)).open("a") as turn:
            if locks.lock(turn, locks.LOCK_EX | locks.LOCK_NB):
                yield
                return
        if time.monotonic() > until:
            raise Conflict("reader-busy", "The reader is busy. Read again, or use the pad.")
        time.sleep(_RETRY_SECONDS)
