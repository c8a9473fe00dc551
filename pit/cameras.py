"""How well each table's camera reads the house's own decks."""

from dataclasses import dataclass, field
from typing import Final

from paigow.readings import ReadPile
from tables.models import Round, Table, stored_rules

ROUNDS: Final = 200  # the latest at each table


@dataclass
class Accuracy:
    """Counts of cards, in the hands that the camera saw."""

    rounds: int = 0
    sure: int = 0
    asked: int = 0
    changed: int = 0
    changed_in: list[str] = field(default_factory=list)  # rounds, the latest first

    @property
    def asked_percent(self) -> float:
        return 100 * self.asked / (self.sure + self.asked)

    @property
    def changed_percent(self) -> float:
        return 100 * self.changed / self.sure if self.sure else 0


def accuracy(table: Table) -> Accuracy:
    latest = Round.objects.filter(table=table).order_by("-at")[:ROUNDS]
    found = Accuracy()
    for round_id, rules, stored in latest.values_list("id", "rules", "record__readings"):
        readings = [ReadPile.read(each) for each in stored or ()]
        found.rounds += bool(readings)
        if any(read.changed for read in readings):
            found.changed_in.append(round_id)
        for read in readings:
            found.sure += len(read.held)
            found.asked += stored_rules(rules).cards - len(read.held)
            found.changed += len(read.changed)
    return found
