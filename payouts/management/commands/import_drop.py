from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from casino.commands import ChungCommand, open_input
from casino.house import Use
from casino.models import Role, Staff
from casino.progress_line import ProgressLine
from casino.spreadsheet.command_options import add_file_arguments, suggesting_dates_option
from casino.spreadsheet.dates import Order
from paigow.errors import BadInput, Conflict, quote
from payouts import drop_import, pending_drops


class Command(ChungCommand):
    help = "Checks, then books, drop counts from CSV or XLSX. One already entered is skipped."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--by", metavar="NAME", help="the accountant who made the count")

    def use_with(self, options: dict[str, Any]) -> Use:
        return Use.NONE if options["template"] else Use.WRITES

    def handle(
        self, *, file: str, by: str | None, check: bool, dates: Order | None, **options: Any
    ) -> None:
        if options["template"]:
            self.stdout.write(drop_import.template())
            return
        accountants = Staff.objects.filter(role=Role.ACCOUNTING, is_active=True)
        if by and not accountants.filter(username=by).exists():
            raise BadInput(
                "not-an-accountant", f"--by: {quote(by)} is not an active accountant's username"
            )
        if not check:
            pending_drops.finish()
        with suggesting_dates_option(), open_input(file) as given:
            counts = drop_import.read(given, dates)
        if check:
            changes = sum(counted.changes for counted in counts)
            self.stdout.write(drop_import.summary("Would book", changes, len(counts)))
            return
        name = "standard input" if file == "-" else Path(file).name
        with ProgressLine(self.stderr) as line:
            progress = partial(line.show, "Booked")
            said, left = drop_import.book(counts, by or "import_drop", name, progress)
        self.stdout.write(said)
        for row in left:
            self.stderr.write(f"{row}: {row.refusal}")
        if left:
            raise Conflict(
                "left-unbooked",
                f"the books changed after the file was checked, so {len(left)} of its counts "
                "could not be booked: they are shown under Books, Import drop",
            )
