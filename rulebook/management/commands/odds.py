import json
import sys
from argparse import ArgumentParser
from typing import Any

from casino import house
from casino.commands import ChungCommand
from casino.house import Use
from paigow import catalog
from paigow.cards import show
from paigow.errors import BadInput
from paigow.odds import MainOdds, main_odds, side_odds
from paigow.odds.simulation import DEALS
from paigow.odds.strategy import Strategy, strategy
from paigow.rules import RuleSet
from rulebook import files
from rulebook.odds import wording
from rulebook.odds.choice import choose, find_rules

MAX_DEALS = 1_000_000_000


class Command(ChungCommand):
    help = "Works out a game's odds: the main wager, banking and each side bet."
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "game", help="a game's name, a stored version's digest, or a .toml file"
        )
        parser.add_argument("--way", help="a house way to use instead of the game's own")
        parser.add_argument(
            "--player", metavar="WAY", help="the house way that the player sets by, or best"
        )
        parser.add_argument("--deals", type=int, default=DEALS, help="the fewest to simulate")
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--json", action="store_true", dest="as_json")

    def handle(self, *, game: str, deals: int, seed: int, as_json: bool, **options: Any) -> None:
        if not 1000 <= deals <= MAX_DEALS:
            raise BadInput("bad-option", f"--deals: give 1,000 to {MAX_DEALS:,}, not {deals}")
        if seed < 0:
            raise BadInput("bad-option", "--seed: cannot be negative")
        choice = choose(_rules(game), options["way"], options["player"])
        rules, player = choice.rules, choice.player
        progress = self._progress if sys.stderr.isatty() else None
        main = main_odds(rules, player, deals=deals, seed=seed, progress=progress)
        if as_json:
            side = {name: odds.to_json() for name, odds in side_odds(rules).items()}
            self.stdout.write(
                json.dumps({"game": rules.name, "main": main.to_json(), "side": side})
            )
        else:
            self._describe(rules, main)

    def _progress(self, done: float) -> None:
        self.stderr.write(f"{done:4.0%}" if done < 1 else "    ", lambda text: text, ending="\r")

    def _describe(self, rules: RuleSet, main: MainOdds) -> None:
        self._section(rules.title, wording.outcomes(main), wording.basis(main))
        if warning := wording.main_warning(main, rules):
            self.stdout.write(warning)
        if main.banking:
            self._section("\nA round as banker, against $100 a hand", wording.banking(main))
        if main.way == "best" and rules.cards == 7 and not rules.face_up:
            self._strategy(strategy(rules))
        for odds in side_odds(rules).values():
            title = f"\n{odds.bet.title}: house edge {wording.edge(odds.edge, odds.error)}"
            notes = (*wording.notes(odds, rules), wording.side_warning(odds, rules))
            self._section(title, wording.pay_table(odds), *filter(None, notes))

    def _strategy(self, plays: Strategy) -> None:
        self._section("\nKeep two pairs together with at least this low", wording.two_pairs(plays))
        self.stdout.write("\nWhere the best play leaves the house way")
        for each in wording.departures(plays):
            way, best = (f"{show(low)} / {show(high)}" for low, high in each["settings"])
            self.stdout.write(f"  {each['gain']}  {each['rule']}\n          Play {best}, not {way}")

    def _section(self, title: str, table: wording.OddsTable, *notes: str) -> None:
        rows = [table.headings, *table.rows]
        first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [
            "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)])
            for name, *cells in rows
        ]
        self.stdout.write("\n".join([title, *lines, *notes]))


def _rules(game: str) -> RuleSet:
    if game.endswith(".toml"):
        return files.read_path(game)
    if game in catalog.names() or not house.exists():
        return catalog.game(game)
    with house.opened(Use.READS):
        return find_rules(game)
