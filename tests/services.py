"""Throwaway servers on loopback, each a context manager that can be stopped and started again.

Tests get them from the fixtures `postgres` and `redis`, and the benchmarks use them too.
`python -m tests.services COMMAND...` runs a command with DATABASE_URL set to a new PostgreSQL.
"""

import glob
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import suppress
from pathlib import Path

import psycopg


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=120):
    """The first true value of `condition()`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return value


class Service:
    """A process group of our own, with a scratch folder that holds its log."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="chung-service-"))
        self.port = free_port()
        self.process = None
        self.options = {}

    def command(self):
        raise NotImplementedError

    def is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5):
            return True
        return False

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def launch(self):
        with (self.folder / "log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            command = list(map(str, self.command()))
            self.process = subprocess.Popen(
                command, cwd=self.folder, process_group=0, **streams, **self.options
            )

    def wait(self):
        name = type(self).__name__
        wait_for(lambda: self.process.poll() is not None or self.is_ready(), f"{name} to start")
        if self.process.poll() is not None:
            raise RuntimeError(f"{name} did not start:\n{self.log}")

    def start(self):
        self.launch()
        self.wait()

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(20)
            self.kill()

    def kill(self):
        """kill -9, of its children too."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Service):
    # An immediate shutdown: no checkpoint, so the next start recovers as from a crash.
    stop_signal = signal.SIGQUIT

    @staticmethod
    def programs():
        """The folder of PostgreSQL's programs, which Debian keeps off the PATH; or None."""
        found = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb") or [""])
        return Path(found).resolve().parent if found else None

    def __init__(self, *, durable=False):
        """Only a power cut tells `durable` apart, but a benchmark must pay for it."""
        super().__init__()
        self.durable = durable
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "nobody")
            self.options = {"user": "nobody"}
        settings = ["--username=chung", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        initdb = [self.programs() / "initdb", "--no-sync", *settings, "data"]
        subprocess.run(
            initdb, cwd=self.folder, check=True, stdout=subprocess.DEVNULL, **self.options
        )

    def command(self):
        where = ["-D", "data", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        return [self.programs() / "postgres", *where, *([] if self.durable else ["-F"])]

    def url(self, database="postgres"):
        return f"postgres://chung@127.0.0.1:{self.port}/{database}"

    def is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url()):
            return True
        return False

    def new_database(self):
        """The DATABASE_URL of an empty database."""
        name = f"chung_{uuid.uuid4().hex[:8]}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


class Redis(Service):
    """It saves nothing, so a restart loses every message."""

    @staticmethod
    def program():
        return shutil.which("redis-server")

    def command(self):
        return [self.program(), "--bind", "127.0.0.1", "--port", self.port, "--save", ""]

    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"


if __name__ == "__main__":
    if not Postgres.programs():
        sys.exit("PostgreSQL is not installed")
    with Postgres() as server:
        environment = os.environ | {"DATABASE_URL": server.new_database()}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
