"""Each player's buy-ins over a gaming day and all tables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import NamedTuple

from django.utils import timezone

from casino.db import locks
from casino.models import Role, Staff
from paigow.errors import BadInput, Conflict
from payouts import buy_ins, days, drop
from payouts.models import BuyIn, ChipSlip
from pit.desk.directory import Directory, Entered, Who


class Bought(NamedTuple):
    buy_in: BuyIn
    entered: Entered
    who: Who

    @property
    def cash_cents(self) -> int:
        is_cash = self.buy_in.kind == BuyIn.Kind.CASH and not self.buy_in.is_void
        return self.buy_in.cents if is_cash else 0


@dataclass
class PlayerDay:
    who: Who
    day: date
    bought: list[Bought] = field(default_factory=list)

    @property
    def cash_cents(self) -> int:
        return sum(one.cash_cents for one in self.bought)

    @property
    def tables(self) -> str:
        return ", ".join(sorted({one.buy_in.table for one in self.bought if one.cash_cents}))


class Found(NamedTuple):
    bought: list[Bought]
    caveats: list[str]


def find(directory: Directory, first: date, last: date, reader: Staff | None = None) -> Found:
    """Voided ones too, the earliest first. Accounting sees none whose drop it has yet to count."""
    rows = BuyIn.objects.filter(day__range=(first, last)).select_related("voiding")
    found, caveats = list(rows.order_by("at", "link")), []
    if reader and reader.role == Role.ACCOUNTING:
        is_blind = cache(_is_drop_due)
        shown = [one for one in found if not is_blind(one.table, one.counted_on)]
        if len(shown) < len(found):
            caveats = ["Left out: buy-ins whose drop is still to be counted blind."]
        found = shown
    entered = [directory.of_buy_in(one) for one in found]
    directory.look_up(map(directory.text_for, entered))
    pairs = zip(found, entered, strict=True)
    return Found([Bought(one, its, directory.who(its)) for one, its in pairs], caveats)


def by_player_day(bought: Iterable[Bought]) -> list[PlayerDay]:
    """Those with any cash, by day and then the most first."""
    groups: dict[tuple[date, str], PlayerDay] = {}
    for one in bought:
        day = one.buy_in.day
        groups.setdefault((day, one.who.key), PlayerDay(one.who, day)).bought.append(one)
    with_cash = (group for group in groups.values() if group.cash_cents)
    return sorted(with_cash, key=lambda group: (group.day, -group.cash_cents, group.who.key))


def record_late(buy_in: BuyIn) -> None:
    """One that the tablet never sent. The pit boss who records it approves it."""
    if buy_in.at > timezone.now():
        raise BadInput("time-in-future", "That time is still to come.")
    buy_in.visit, buy_in.approved_by = buy_in.id, buy_in.by
    with locks.locked_transaction(buy_in.table):
        if earlier := BuyIn.objects.filter(pk=buy_in.id).first():
            said = ("table", "at", "player", "kind", "cents")
            if any(getattr(earlier, name) != getattr(buy_in, name) for name in said):
                raise Conflict("form-already-sent", "This form was already sent. Open a new one.")
        else:
            buy_ins.book(buy_in)


def _is_drop_due(table: str, day: date) -> bool:
    is_counted = ChipSlip.objects.filter(table=table, day=day).exists()
    return is_counted and not days.is_closed(day) and not drop.entered(table, day).is_complete
