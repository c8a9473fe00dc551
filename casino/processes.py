"""Processes for background work, which must never take a core or the interpreter from a dealer."""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Final

import django
from django.utils.module_loading import import_string

# Any lower, and work that holds a lock could be starved while a dealer waits for that lock.
NICENESS: Final = 10
# What a pipe raises once the process at its other end has ended.
GONE: Final = (EOFError, OSError)


def cores() -> int:
    return os.cpu_count() or 1


def give_way(pid: int = 0) -> None:
    """Lowers a process's priority, or this one's, for good."""
    os.setpriority(os.PRIO_PROCESS, pid, max(NICENESS, os.getpriority(os.PRIO_PROCESS, pid)))


def collect_less_often() -> None:
    """Bulk work makes many objects that soon go by themselves, so looking for cycles is wasted."""
    gc.set_threshold(50_000)


def start(function: Callable[..., None], *arguments: str, **popen: Any) -> subprocess.Popen[bytes]:
    """Calls a top-level function in a new process of low priority, which ends if this one does.

    `multiprocessing` would not do, since it refuses to start a process from a Celery worker.
    """
    path = f"{function.__module__}.{function.__name__}"
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    env.pop("PROMETHEUS_MULTIPROC_DIR", None)  # each process would leave a file there
    command = [sys.executable, "-P", "-m", __name__, path, *arguments]
    # Its own process group, so that Ctrl-C stops only the parent, and prints no traceback.
    child = subprocess.Popen(command, stdin=subprocess.PIPE, env=env, process_group=0, **popen)
    give_way(child.pid)
    return child


@contextmanager
def helper(assist: Callable[[Connection], None]) -> Iterator[Connection]:
    """A pipe to a new process, which calls `assist` with the other end. Leaving ends it."""
    ours, theirs = Pipe()
    with theirs:
        path, end = f"{assist.__module__}.{assist.__name__}", theirs.fileno()
        child = start(_help, path, str(end), pass_fds=[end])
    with ours, child:
        try:
            yield ours
        finally:
            child.kill()  # it writes nothing, and may not even have finished starting


def _help(path: str, end: str) -> None:
    with suppress(*GONE), Connection(int(end)) as leader:
        import_string(path)(leader)


def _end_with_parent() -> None:
    os.read(0, 1)  # nothing is ever sent, so this returns when the parent's end is closed
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    collect_less_often()
    django.setup()
    import_string(sys.argv[1])(*sys.argv[2:])
