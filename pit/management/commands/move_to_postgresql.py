from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from casino.commands import ChungCommand
from paigow.errors import BadInput
from pit.integrity.backups import moving


class Command(ChungCommand):
    help = "Moves the house from SQLite into the empty PostgreSQL database at DATABASE_URL."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--from",
            dest="source",
            type=Path,
            metavar="FILE",
            default=settings.CHUNG_DATA / "chung.sqlite3",
            help="the SQLite file, if it is not the one in the data folder",
        )

    def handle(self, *, source: Path, **options: Any) -> None:
        if connection.vendor != "postgresql":
            raise BadInput("set DATABASE_URL to the PostgreSQL database to move into")
        settings.CHUNG_DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
        manifest = moving.move_from(source)
        self.stderr.write(f"Moved. {source} takes no more play. Verifying the new database.", str)
        call_command("verify", head=manifest.heads, stdout=self.stdout, stderr=self.stderr)
