"""How well each table's camera reads the house's own decks."""

from dataclasses import dataclass
from typing import Final

from paigow.readings import ReadPile
from tables.models import Round, Table, stored_rules

ROUNDS: Final = 200  # the latest at each table


@dataclass
class Accuracy:
    """Counts of cards, in the hands that the camera was sure of any card in."""

    rounds: int = 0
    sure: int = 0
    asked: int = 0
    changed: int = 0

    @property
    def asked_percent(self) -> float:
        return 100 * self.asked / (self.sure + self.asked)

    @property
    def changed_percent(self) -> float:
        return 100 * self.changed / self.sure


def accuracy(table: Table) -> Accuracy:
    latest = Round.objects.filter(table=table).order_by("-at")[:ROUNDS]
    found = Accuracy()
    for rules, readings in latest.values_list("rules", "record__readings"):
        found.rounds += bool(readings)
        for read in map(ReadPile.read, readings or ()):
            found.sure += len(read.held)
            found.asked += stored_rules(rules).cards - len(read.held)
            found.changed += len(read.changed)
    return found
