from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import connection

from casino import house
from casino.commands import ChungCommand
from casino.house import Use
from integrity.backups import from_sqlite
from paigow.errors import BadInput


class Command(ChungCommand):
    help = "Moves the house from SQLite into the empty PostgreSQL database at DATABASE_URL."
    use = Use.NONE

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
            raise BadInput(
                "needs-postgresql", "set DATABASE_URL to the PostgreSQL database to move into"
            )
        with house.in_use(alone=True):
            manifest = from_sqlite.move_from(source)
        self.stderr.write(f"Moved. {source} takes no more play. Verifying the new database.", str)
        call_command("verify", head=manifest.heads, stdout=self.stdout, stderr=self.stderr)
