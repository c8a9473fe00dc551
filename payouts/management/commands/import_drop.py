from argparse import ArgumentParser
from typing import Any

from casino.commands import ChungCommand, open_input
from casino.house import Use
from casino.models import Role, Staff
from casino.spreadsheet.command_options import add_file_arguments, suggesting_dates_option
from casino.spreadsheet.dates import Order
from paigow.errors import BadInput, quote
from payouts import drop_import


class Command(ChungCommand):
    help = "Books drop counts from CSV or XLSX, all or nothing. One already entered is skipped."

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
        with suggesting_dates_option(), open_input(file) as given:
            counts = drop_import.read(given, dates)
        if check:
            changes = sum(counted.changes for counted in counts)
            self.stdout.write(drop_import.summary("Would book", changes, len(counts)))
        else:
            self.stdout.write(drop_import.book(counts, by or "import_drop"))
