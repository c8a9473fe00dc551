import os
import socket
import sys
from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils.module_loading import import_string
from uvicorn.supervisors import Multiprocess

from casino import views
from casino.commands import ChungCommand, ready_database

LOOPBACK = ("127.0.0.1", "localhost", "::1")
MAX_WORKERS = 64


class Command(ChungCommand):
    help = "Runs the server: the tablet, the pit's and accounting's pages, and the API."
    # The demo must switch data folders first.
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="a demo casino, with its own data")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets tablets connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="processes; about two a core")

    def handle(self, *, demo: bool, host: str, port: int, workers: int, **options: Any) -> None:
        if not 1 <= workers <= MAX_WORKERS:
            raise CommandError(f"--workers: give a number from 1 to {MAX_WORKERS}")
        if demo and not settings.CHUNG_DEMO:
            _restart_as_demo()
        listener = _listen(host, port)
        if host not in LOOPBACK and not os.environ.get("CHUNG_HOSTS"):
            settings.ALLOWED_HOSTS = ["*"]
            os.environ["CHUNG_HOSTS"] = "*"  # for the workers, which read the settings afresh
        ready_database()
        import_string("payouts.triggers.check_at_start")()
        if demo:
            call_command("demo", stdout=self.stdout, stderr=self.stderr)

        shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]", "::1": "[::1]"}.get(host, host)
        address = f"http://{shown}:{listener.getsockname()[1]}"
        self.stdout.write(f"Chung is serving {address}/ with its data in {settings.CHUNG_DATA}")
        if not views.has_administrator():
            self.stdout.write(
                f"Make the first administrator: {address}/setup/?code={views.setup_code()}"
            )
        self.stdout.flush()
        connection.close()

        config = uvicorn.Config(
            "casino.asgi:application",
            factory=True,
            workers=workers,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            timeout_keep_alive=120,  # longer than a round, so a tablet keeps its connection
            timeout_graceful_shutdown=15,
            timeout_worker_healthcheck=60,
        )
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            Multiprocess(config, sockets=[listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise CommandError(f"cannot listen on {host}:{port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _restart_as_demo() -> None:
    """Settings are already read, so start again, pointed away from any real books."""
    apart = {
        "CHUNG_DEMO": "1",
        "CHUNG_DATA": str(settings.CHUNG_DATA / "demo"),
        "DATABASE_URL": "",
        "CELERY_BROKER_URL": "",
    }
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | apart)
