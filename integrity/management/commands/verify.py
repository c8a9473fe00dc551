from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from casino.commands import ChungCommand, open_input
from casino.house import Use
from integrity.verify import heads, verify
from paigow.errors import BadInput


class Command(ChungCommand):
    help = "Checks the stored history and the books, and prints the head of each chain."
    use = Use.READS

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--head", action="append", default=[], help="a chain head printed earlier; repeatable"
        )
        parser.add_argument("--heads", metavar="FILE", help="what an earlier verify printed")

    def handle(self, *, head: list[str], **options: Any) -> None:
        earlier = heads.parse("\n".join(head))
        if name := options["heads"]:
            with open_input(name) as file:
                saved = heads.parse(file.read(heads.MAX_TEXT + 1).decode(errors="replace"))
            if not saved:
                raise BadInput("bad-heads", f"{name}: holds no chain heads")
            earlier += saved
        report = verify(earlier)
        for line in (*report.damage, *report.key_trouble):
            self.stdout.write(str(line))
        if more := report.faults - len(report.damage):
            self.stdout.write(f"... and {more:,} more")
        # Words go behind a #, so that the whole of a clean run can be given back to --heads.
        for note in report.notes:
            self.stdout.write(f"# {note}")
        if report.intact:
            self.stdout.write(f"# {report.verdict}")
        if report.heads:
            self.stdout.write(f"# Chain heads at {timezone.localtime():%Y-%m-%d %H:%M %Z}:")
            self.stdout.write("\n".join(report.heads))
        if not report.intact:
            raise BadInput("history-damaged", report.verdict)
