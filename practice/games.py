"""The rules that can be practised."""

from dataclasses import dataclass

from paigow import catalog
from paigow.rules import RuleSet
from tables.models import Table


@dataclass(frozen=True)
class Game:
    rules: RuleSet
    tables: tuple[str, ...] = ()

    def __str__(self) -> str:
        where = ", ".join(self.tables[:4]) + ("…" if self.tables[4:] else "")
        return f"{self.rules.title} at {where}" if where else self.rules.title

    @property
    def house_banked(self) -> bool:
        return self.rules.banking != "players"


def on_the_floor() -> dict[str, Game]:
    """The rules at the tables in service, by digest."""
    games: dict[str, Game] = {}
    for table in Table.objects.filter(is_active=True):
        others = games[table.rules_id].tables if table.rules_id in games else ()
        games[table.rules_id] = Game(table.rule_set, (*others, table.code))
    return games


def solo_games() -> dict[str, Game]:
    """Those that the house banks: the built-in games by name, then its own by digest."""
    games = {name: Game(catalog.game(name)) for name in catalog.names()}
    built_in = {game.rules.digest for game in games.values()}
    games |= {digest: game for digest, game in on_the_floor().items() if digest not in built_in}
    return {key: game for key, game in games.items() if game.house_banked}
