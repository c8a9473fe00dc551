import shutil
import tempfile
from argparse import ArgumentParser
from typing import Any

from casino.commands import ChungCommand, open_input
from tables import imports, jsonlines


class Command(ChungCommand):
    help = "Books a file of rounds, all or nothing. A round already booked is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a file, or - for standard input")
        parser.add_argument("--create", action="store_true", help="add unknown tables and dealers")

    def handle(self, *, file: str, create: bool, **options: Any) -> None:
        # A private copy can be read twice, and cannot change between the check and the booking.
        with open_input(file) as source, tempfile.TemporaryFile() as copy:
            shutil.copyfileobj(source, copy)
            summary = imports.run(lambda: jsonlines.records(copy), create=create)
        self.stdout.write(
            f"Booked {summary.rounds} rounds; skipped {summary.skipped} already booked."
        )
