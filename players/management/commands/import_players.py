from argparse import ArgumentParser
from typing import Any

from casino.commands import ChungCommand, open_input
from casino.history.change_log import COMMAND_LINE
from casino.house import Use
from players import cards, importing


class Command(ChungCommand):
    help = "Adds or updates players from CSV or XLSX. A file with any bad row changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", nargs="?", help="a file, or - for standard input")
        what.add_argument("--template", action="store_true", help="print a CSV file to fill in")
        parser.add_argument("--check", action="store_true", help="read the file, and save nothing")

    def use_with(self, options: dict[str, Any]) -> Use:
        return Use.NONE if options["template"] else Use.WRITES

    def handle(self, *, file: str, template: bool, check: bool, **options: Any) -> None:
        if template:
            self.stdout.write(importing.template())
            return
        with open_input(file) as given:
            people = importing.read(given)
        changed = len(cards.differing(people)) if check else importing.save(people, COMMAND_LINE)
        verb = "Would add or update" if check else "Added or updated"
        self.stdout.write(
            f"{verb} {changed} player{'s' * (changed != 1)}; {len(people) - changed} unchanged."
        )
