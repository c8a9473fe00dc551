"""The counted drop against the recorded buy-ins. It is shown only once the blind count is in."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from django.db.models import F

from payouts import buy_ins
from payouts.drop import Entered, Kinds
from payouts.models import Drop
from payouts.query import Query


@dataclass(frozen=True)
class DropCheck:
    day: date
    table: str
    counted_cents: int
    counted: Kinds | None  # None unless every box was counted by kind
    recorded: Kinds

    @property
    def recorded_cents(self) -> int:
        return sum(self.recorded)

    @property
    def difference_cents(self) -> int:
        return self.counted_cents - self.recorded_cents

    def by_kind(self) -> list[tuple[str, int | None, int, int | None]]:
        """Each kind's label, count, buy-ins and difference."""
        counts: tuple[int | None, ...] = self.counted or (None,) * len(self.recorded)
        return [
            (label, counted, recorded, None if counted is None else counted - recorded)
            for label, counted, recorded in zip(Kinds.labels(), counts, self.recorded, strict=True)
        ]


def checks(query: Query) -> list[DropCheck]:
    """Each table's day whose drop is all in. A count made after its day's close is left out."""
    entered: dict[tuple[date, str], Entered] = defaultdict(Entered)
    for drop in Drop.objects.filter(played_on=F("day"), **query.where()).order_by("link"):
        entered[drop.day, drop.table].add(drop)
    bought, found = buy_ins.recorded(query), []
    for (day, table), one in sorted(entered.items()):
        recorded = Kinds(**{k: bought.get((day, table), Counter())[k] for k in Kinds._fields})
        if one.is_complete and (one.total_cents or any(recorded)):
            found.append(DropCheck(day, table, one.total_cents, one.total_kinds, recorded))
    return found
