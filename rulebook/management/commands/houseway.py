import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from casino import jsonlines
from casino.commands import ChungCommand
from casino.house import Use
from paigow import cards, catalog
from paigow.checks import read_hand
from paigow.errors import BadInput
from paigow.rules import RuleSet
from paigow.setting import Setting
from rulebook import files


class Command(ChungCommand):
    help = "Sets a hand the house way, or a hand a line from standard input."
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("cards", nargs="+", help="the cards, or - for standard input")
        parser.add_argument(
            "--way",
            default="classic",
            help=f"one of {', '.join(catalog.names('house_ways'))}, or a rule file",
        )
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, way: str, as_json: bool, **options: Any) -> None:
        rules = _rules_for(way)
        if options["cards"] != ["-"]:
            self._print(rules.setter.set(read_hand(" ".join(options["cards"]), rules)), as_json)
            return
        failed = False
        for number, line in jsonlines.lines(sys.stdin.buffer):
            try:
                self._print(rules.setter.set(read_hand(line, rules)), as_json)
            except BadInput as error:
                failed = True
                self.stderr.write(f"line {number}: {error}")
                if as_json:
                    self.stdout.write(json.dumps(error.to_json()))
            # A program at the other end of a pipe may wait for each answer.
            self.stdout.flush()
        if failed:
            sys.exit(1)

    def _print(self, setting: Setting, as_json: bool) -> None:
        low, high = cards.show(setting.low), cards.show(setting.high)
        if as_json:
            self.stdout.write(json.dumps({"low": low, "high": high, "rule": setting.rule}))
        else:
            self.stdout.write(f"{low} / {high}  {setting.rule}")


def _rules_for(way: str) -> RuleSet:
    if way.lower().endswith(".toml") or (
        way not in catalog.names("house_ways") and Path(way).is_file()
    ):
        return files.read_path(way)
    cards_set = catalog.house_way(way, "--way").cards
    return catalog.game("standard" if cards_set == 7 else "three-card", {"house_way": way})
