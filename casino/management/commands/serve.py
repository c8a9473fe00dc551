import os
import socket
import sys
from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any, cast

import uvicorn
from django.conf import settings
from django.core.management import CommandError, call_command
from django.utils.module_loading import import_string
from uvicorn.supervisors import Multiprocess

from casino import data_folder, house, metrics_view, time_zone, views
from casino.commands import ChungCommand
from casino.db.connection_settings import is_loopback
from casino.history import triggers
from casino.house import Use
from casino.server import certificates, listeners

EVERY_ADDRESS = ("0.0.0.0", "::", "")
MAX_WORKERS = 64


class Command(ChungCommand):
    help = "Runs the server: the tablet, the pit's and accounting's pages, and the API."
    # The demo must switch data folders first.
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="a demo casino, with its own data")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets tablets connect")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="processes; about two a core")
        parser.add_argument(
            "--tls",
            action=BooleanOptionalAction,
            help="with the house's own certificate; the default off loopback, unless CHUNG_TLS=1",
        )

    def handle(
        self, *, demo: bool, host: str, port: int, workers: int, tls: bool | None, **options: Any
    ) -> None:
        if not 1 <= workers <= MAX_WORKERS:
            raise CommandError(f"--workers: give a number from 1 to {MAX_WORKERS}")
        tls = wants_tls(host, tls)
        data_folder.make_private()
        if changes := _environment_changes(demo, host, port, tls):
            # The settings are already read, so start again.
            os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | changes)
        listener = _listen(host, port)
        if settings.CHUNG_METRICS_TOKEN:
            metrics_view.start_afresh(metrics_view.folder_for(host, port))
        with house.opened(Use.MAKES):
            time_zone.adopt()
            os.environ["CHUNG_TIME_ZONE"] = settings.TIME_ZONE  # for the other server processes
            triggers.check_at_start()
            if tls:
                _check_certificate()
            if demo:
                call_command("demo", stdout=self.stdout, stderr=self.stderr)
            self._greet(host, listener.getsockname()[1], tls)
            self._serve(listener, workers, tls)

    def _serve(self, listener: socket.socket, workers: int, tls: bool) -> None:
        config = uvicorn.Config(
            "casino.asgi:application",
            factory=True,
            workers=workers,
            http="casino.server.tls:SharedPort" if tls else "auto",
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
            with listeners.reserve(listener) as port:
                own = listeners.OneEach(*port.getsockname()[:2])
                Multiprocess(config, sockets=[cast(socket.socket, own)]).run()

    def _greet(self, host: str, port: int, tls: bool) -> None:
        hosts = [host]
        if host in EVERY_ADDRESS:
            hosts = ["::1"] if host == "::" else [*certificates.network_addresses(), "127.0.0.1"]
        sites = [f"[{one}]:{port}" if ":" in one else f"{one}:{port}" for one in hosts]
        address = f"{'https' if tls else 'http'}://{sites[0]}"
        self.stdout.write(f"Chung is serving {address}/ with its data in {settings.CHUNG_DATA}")
        if tls:
            pages = " or ".join(f"http://{site}/certificate/" for site in sites)
            self.stdout.write(f"On each tablet and computer, first open {pages}")
            self.stdout.write(f"Its fingerprint is {certificates.authority().fingerprint}")
        if not views.has_administrator():
            self.stdout.write(
                f"Make the first administrator: {address}/setup/?code={views.setup_code()}"
            )
        elif import_string("casino.history.keyring.needs_saving")():
            self.stdout.write(import_string("casino.history.keyring.SAVE_IT"))
        self.stdout.flush()


def wants_tls(host: str, flag: bool | None) -> bool:
    return not (is_loopback(host) or settings.CHUNG_TLS) if flag is None else flag


def _listen(host: str, port: int) -> socket.socket:
    try:
        return listeners.listen(host, port)
    except (OSError, OverflowError) as error:
        raise CommandError(f"cannot listen on {host}:{port}: {error}") from None


def _environment_changes(demo: bool, host: str, port: int, tls: bool) -> dict[str, str]:
    """What the options need of the settings, which each server process reads for itself."""
    changes = {}
    if demo and not settings.CHUNG_DEMO:
        # Away from any real books.
        changes = {
            "CHUNG_DEMO": "1",
            "CHUNG_DATA": str(settings.CHUNG_DATA / "demo"),
            "DATABASE_URL": "",
            "CELERY_BROKER_URL": "",
        }
    if host not in ("127.0.0.1", "localhost", "::1") and not os.environ.get("CHUNG_HOSTS"):
        changes["CHUNG_HOSTS"] = "*" if host in EVERY_ADDRESS else f"*,{host}"
    if tls != settings.CHUNG_OWN_TLS:
        changes["CHUNG_OWN_TLS"] = str(int(tls))
    folder = str(metrics_view.folder_for(host, port))
    if settings.CHUNG_METRICS_TOKEN and os.environ.get(metrics_view.FOLDER_VARIABLE) != folder:
        changes[metrics_view.FOLDER_VARIABLE] = folder
    return changes


def _check_certificate() -> None:
    authority = certificates.authority()
    for host in certificates.chosen_hosts():
        if not authority.covers(host):
            raise CommandError(
                f"the house's certificate cannot vouch for {host}, a name that is newer than it: "
                f"delete {certificates.path()}, then install the new certificate on each tablet"
            )
