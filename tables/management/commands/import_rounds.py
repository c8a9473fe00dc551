from argparse import ArgumentParser
from typing import Any

from casino import house
from casino.commands import ChungCommand, open_input
from casino.house import Use
from casino.spreadsheet.command_options import add_file_arguments, suggesting_dates_option
from casino.spreadsheet.dates import Order
from tables.imports import columns, importer
from tables.imports.files import open_rounds


class Command(ChungCommand):
    help = (
        "Books a file of rounds, JSON Lines, CSV or XLSX, all or nothing. "
        "A round already booked is skipped."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_file_arguments(parser)
        parser.add_argument("--create", action="store_true", help="add unknown tables and dealers")

    def use_with(self, options: dict[str, Any]) -> Use:
        if options["template"]:
            return Use.READS if house.exists() else Use.NONE
        return Use.MAKES if options["create"] else Use.WRITES

    def handle(
        self, *, file: str, create: bool, check: bool, dates: Order | None, **options: Any
    ) -> None:
        if options["template"]:
            self.stdout.write(columns.template())
            return
        with (
            suggesting_dates_option(),
            open_input(file) as given,
            open_rounds(given, dates) as source,
        ):
            summary = (importer.check if check else importer.run)(source, create=create)
        booked = "Would book" if check else "Booked"
        paid = f" and the payments of {summary.payments} more" if summary.payments else ""
        self.stdout.write(
            f"{booked} {summary.rounds} rounds{paid}; skipped {summary.skipped} already booked."
        )
