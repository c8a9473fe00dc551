import json
import sys
from argparse import ArgumentParser
from typing import Any

from casino import jsonlines
from casino.commands import ChungCommand, open_input
from casino.house import Use
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.record import read_record
from paigow.settlement import settle


class Command(ChungCommand):
    help = "Settles JSON Lines of round records, and prints a result a line."
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help="a file, or - for standard input")

    def handle(self, *, file: str, **options: Any) -> None:
        failed = False
        with open_input(file) as source:
            for number, line in jsonlines.lines(source):
                data: Json = {}
                try:
                    data = jsonlines.parse(line)
                    answer = settle(read_record(data)).to_json()
                except BadInput as error:
                    failed = True
                    given = data.get("id")
                    answer = {"id": given if isinstance(given, str) else None} | error.to_json()
                    self.stderr.write(f"line {number}: {error}")
                self.stdout.write(json.dumps(answer))
                # A program at the other end of a pipe may wait for each answer.
                self.stdout.flush()
        if failed:
            sys.exit(1)
