import json
import sys
from argparse import ArgumentParser
from typing import Any

from casino.commands import ChungCommand
from paigow import cards, catalog
from paigow.checks import check_shoe
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from paigow.setting import Setting
from tables import jsonlines


class Command(ChungCommand):
    help = "Sets a hand the house way, or a hand a line from standard input."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("cards", nargs="+", help="the cards, or - for standard input")
        parser.add_argument("--way", help=f"one of {', '.join(catalog.names('house_ways'))}")
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, way: str | None, as_json: bool, **options: Any) -> None:
        rules = _rules_for(way or "classic")
        if options["cards"] != ["-"]:
            self._print(_set(" ".join(options["cards"]), rules), as_json)
            return
        failed = False
        for number, line in jsonlines.lines(sys.stdin.buffer):
            try:
                self._print(_set(line, rules), as_json)
            except BadInput as error:
                failed = True
                self.stderr.write(f"line {number}: {error}")
                if as_json:
                    self.stdout.write(json.dumps({"error": str(error)}))
        if failed:
            sys.exit(1)

    def _print(self, setting: Setting, as_json: bool) -> None:
        low, high = cards.show(setting.low), cards.show(setting.high)
        if as_json:
            self.stdout.write(json.dumps({"low": low, "high": high, "rule": setting.rule}))
        else:
            self.stdout.write(f"{low} / {high}  {setting.rule}")


def _rules_for(way: str) -> RuleSet:
    ways = catalog.names("house_ways")
    if way not in ways:
        raise BadInput(f"--way: {quote(way)} is not one of {', '.join(ways)}")
    try:
        return catalog.game("standard", {"house_way": way})
    except BadInput:
        return catalog.game("three-card", {"house_way": way})


def _set(text: str, rules: RuleSet) -> Setting:
    hand = cards.parse(text)
    if len(hand) != rules.cards:
        raise BadInput(f"{rules.house_way.name} sets {rules.cards} cards, and this is {len(hand)}")
    check_shoe([("the hand", hand)], rules)
    return rules.setter.set(hand)
