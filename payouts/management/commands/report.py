import io
import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from casino.commands import ChungCommand, day
from casino.house import Use
from paigow.errors import BadInput
from payouts import exports
from payouts.exports.printout import Printout
from payouts.reports.base import Report
from payouts.reports.query_form import QueryForm, every_filter, not_taken


class Command(ChungCommand):
    help = "Writes a report on gaming days, both ends included."
    use = Use.READS

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("report", choices=sorted(Report.every()))
        parser.add_argument("--from", type=day, required=True, metavar="DAY")
        parser.add_argument("--to", type=day, required=True, metavar="DAY")
        parser.add_argument("--by", help="how to group it, such as table, day, shift or game")
        parser.add_argument("--format", choices=["json", *exports.FORMATS], default="json")
        parser.add_argument("--output", metavar="FILE", default="-")
        for name in every_filter():
            parser.add_argument(f"--{name}", help="a filter")

    def handle(self, *args: Any, format: str, output: str, **options: Any) -> None:
        report = Report.named(options["report"])()
        if name := not_taken(report, options):
            raise BadInput("bad-option", f"The {report.name} report takes no --{name}.")
        query = QueryForm(report, options).query()
        file = io.BytesIO()
        if format == "json":
            file.write(json.dumps(report.sheet(query).to_json()).encode() + b"\n")
        else:
            exports.write(format, [Printout.of(report, query)], file)
        if output != "-":
            Path(output).write_bytes(file.getvalue())
        elif format in ("json", "csv"):
            self.stdout.write(file.getvalue().decode("utf-8-sig"), ending="")
        elif sys.stdout.isatty():
            raise BadInput(
                "bad-option", f"Give --output FILE: {format} cannot be shown in a terminal."
            )
        else:
            sys.stdout.buffer.write(file.getvalue())
