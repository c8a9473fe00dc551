from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from casino import text
from casino.commands import ChungCommand, open_input
from casino.house import Use
from integrity import verifications
from integrity.verify import heads
from paigow.errors import BadInput


class Command(ChungCommand):
    help = "Checks the stored history and the books, and prints the head of each chain."
    use = Use.READS

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--head", action="append", default=[], help="a chain head printed earlier; repeatable"
        )
        parser.add_argument("--heads", metavar="FILE", help="what an earlier verify printed")
        parser.add_argument(
            "--since", metavar="HEADS_FILE", help="checks only what was added after these heads"
        )

    def handle(self, *, head: list[str], **options: Any) -> None:
        earlier = heads.parse("\n".join(head)) + _heads_in(options["heads"])
        report = verifications.verify_and_note(earlier, since=_heads_in(options["since"]))
        for line in (*report.damage, *report.key_trouble):
            self.stdout.write(str(line))
        if more := report.faults - len(report.damage):
            self.stdout.write(f"... and {more:,} more")
        # Words go behind a #, so that the whole of a clean run can be given back as heads.
        for note in report.notes:
            self.stdout.write(f"# {note}")
        if report.intact:
            self.stdout.write(f"# {report.verdict}")
        if report.limits:
            self.stdout.write(f"# {report.limits}")
        if report.heads:
            self.stdout.write(f"# Chain heads at {timezone.localtime():%Y-%m-%d %H:%M %Z}:")
            self.stdout.write("\n".join(report.heads))
        if not report.intact:
            raise BadInput("history-damaged", report.verdict)


def _heads_in(name: str | None) -> list[heads.Head]:
    if name is None:
        return []
    with open_input(name) as file:
        saved = heads.parse(_text_of(file.read(heads.MAX_TEXT + 1)))
    if not saved:
        raise BadInput("bad-heads", f"{name}: holds no chain heads")
    return saved


def _text_of(data: bytes) -> str:
    """Heads are kept away from the server, where Windows may have saved them again."""
    if len(data) > heads.MAX_TEXT:
        raise heads.too_long()
    return str(text.decode(data))
