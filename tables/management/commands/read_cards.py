import json
import sys
from argparse import ArgumentParser
from typing import Any

from casino.commands import ChungCommand, open_input
from casino.house import Use
from paigow.errors import BadInput
from vision.pictures import MAX_BYTES, open_picture
from vision.reader import read_cards


class Command(ChungCommand):
    help = "Reads the cards in JPEG, PNG or WebP pictures, and prints a JSON line for each."
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "images", nargs="+", metavar="IMAGE", help="a file, or - for standard input"
        )

    def handle(self, *, images: list[str], **options: Any) -> None:
        failed = False
        for name in images:
            try:
                answer: dict[str, Any] = {"cards": _cards_in(name)}
            except BadInput as error:
                failed = True
                answer = error.to_json()
                self.stderr.write(f"{name}: {error} [{error.code}]")
            self.stdout.write(json.dumps({"image": name} | answer))
            self.stdout.flush()
        if failed:
            sys.exit(1)


def _cards_in(name: str) -> list[dict[str, object]]:
    try:
        with open_input(name) as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInput("unreadable-picture", f"The file cannot be read: {error.strerror}") from None
    cards = read_cards(open_picture(data))
    return [{"card": i.card, "sure": i.sure, "x": round(i.x), "y": round(i.y)} for i in cards]
