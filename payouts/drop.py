"""Drop counts. Nothing here reads or returns what the drop was expected to be."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Self

from django.utils import timezone

from casino import seen
from casino.db import locks
from casino.history import chain
from casino.models import House
from paigow import money
from paigow.errors import BadInput, Conflict, quote
from payouts import chips, days
from payouts.models import ChipSlip, Drop

EARLIEST = date(2000, 1, 1)
WHOLE_DAY = ""  # in the place of a shift's name


class Kinds(NamedTuple):
    """Cents of each kind of thing that goes down the box. The names are those of `BuyIn.Kind`."""

    cash: int
    marker: int
    coupon: int

    @staticmethod
    def labels() -> tuple[str, str, str]:
        return "Cash", "Markers", "Coupons"

    @classmethod
    def of(cls, drop: Drop) -> Self | None:
        if drop.marker_cents is None or drop.coupon_cents is None:
            return None
        paper = (drop.marker_cents, drop.coupon_cents)
        return cls(drop.cents - sum(paper), *paper)

    @classmethod
    def total(cls, parts: Iterable[Self | None]) -> Self | None:
        """None unless every part is known."""
        given = list(parts)
        known = [part for part in given if part is not None]
        return cls(*map(sum, zip(*known, strict=True))) if given and known == given else None


class DropCount(NamedTuple):
    """All that a table's boxes held for one gaming day, or for one shift of it."""

    table: str
    day: date
    cents: int
    reason: str = ""  # needed to replace an earlier count
    shift: str = WHOLE_DAY
    kinds: Kinds | None = None  # if they were counted apart; they add up to `cents`


@dataclass
class Entered:
    """The counts that stand for a table's day: either one for all of it, or one a shift."""

    cents: dict[str, int] = field(default_factory=dict)  # by shift
    kinds: dict[str, Kinds] = field(default_factory=dict)  # of those that were counted apart
    shifts_due: list[str] = field(default_factory=list)
    counts: int = field(default=0, compare=False)  # how many ever, recounts included

    @property
    def is_complete(self) -> bool:
        return bool(self.cents) and not self.shifts_due

    @property
    def total_cents(self) -> int:
        return sum(self.cents.values())

    @property
    def total_kinds(self) -> Kinds | None:
        # An empty box holds none of any kind, however it was entered.
        empty = Kinds(0, 0, 0)
        return Kinds.total(
            self.kinds.get(shift) if self.cents[shift] else empty for shift in self.cents
        )

    def has(self, count: DropCount) -> bool:
        """Whether this count says nothing new."""
        is_same = self.cents.get(count.shift) == count.cents
        return is_same and (not count.cents or count.kinds in (None, self.kinds.get(count.shift)))

    def add(self, drop: Drop) -> None:
        self.kinds.pop(drop.shift or WHOLE_DAY, None)
        if kinds := Kinds.of(drop):
            self.kinds[drop.shift or WHOLE_DAY] = kinds
        self.cents[drop.shift or WHOLE_DAY] = drop.cents
        self.shifts_due = drop.shifts_due or []
        self.counts += 1

    def shifts(self, house: House) -> list[str]:
        """The shifts that can be counted. The first count fixes them, even if they are renamed."""
        return [*self.cents, *self.shifts_due] or [WHOLE_DAY, *days.shifts(house)]

    def due_after(self, shift: str, house: House) -> list[str]:
        if shift == WHOLE_DAY:
            return []
        return [due for due in self.shifts(house) if due not in (WHOLE_DAY, shift, *self.cents)]


def entered_on(day: date, **filters: str) -> defaultdict[str, Entered]:
    """By table."""
    tables: defaultdict[str, Entered] = defaultdict(Entered)
    for drop in Drop.objects.filter(played_on=day, **filters).order_by("link"):
        tables[drop.table].add(drop)
    return tables


def entered(table: str, day: date) -> Entered:
    return entered_on(day, table=table)[table]


def last_count(day: date) -> Drop | None:
    """It shows how the house was counting its drop, as of `day`."""
    return Drop.objects.filter(played_on__lte=day).order_by("played_on", "id").last()


def check(count: DropCount) -> int | None:
    """The amount that it would replace, if any. It writes nothing, and raises BadInput."""
    house = chips.house_with_chip_counts(count.table)
    _check_day(count.day, house)
    return _check_amount(count, entered(count.table, count.day), house)


def _check_day(day: date, house: House) -> None:
    if day > days.current(house):
        raise BadInput("day-not-begun", f"day: {day} is in the future")
    if day < EARLIEST:
        raise BadInput("day-out-of-range", f"day: {day} is before {EARLIEST.year}")


def _check_amount(count: DropCount, before: Entered, house: House) -> int | None:
    if not 0 <= count.cents <= money.MAX_CENTS:
        raise BadInput(
            "drop-out-of-range", f"drop: must be from $0.00 to {money.dollars(money.MAX_CENTS)}"
        )
    if count.kinds and (min(count.kinds) < 0 or sum(count.kinds) != count.cents):
        raise BadInput(
            "drop-kinds-disagree",
            f"drop: its cash, markers and coupons must add up to {money.dollars(count.cents)}",
        )
    _check_shift(count, before.shifts(house))
    earlier = before.cents.get(count.shift)
    if earlier is not None and not before.has(count) and not count.reason:
        what = f"{count.shift} drop" if count.shift else "drop"
        raise Conflict(
            "recount-needs-reason",
            f"The {what} of {count.table} for {count.day} is already entered as "
            f"{money.dollars(earlier)}. A recount needs a reason.",
        )
    return earlier


def book(counts: Sequence[DropCount], by: str) -> list[Drop]:
    """Books every count or none, and returns the new ones. A closed day's is an adjustment."""
    booked = []
    with locks.locked_transaction(*(count.table for count in counts)):
        house, before, filed_on = House.get(), {}, {}
        for table in sorted({count.table for count in counts}):
            chips.house_with_chip_counts(table)
        # Read once for each day, since every one of these tables waits until the last is booked.
        for day in sorted({count.day for count in counts}):
            _check_day(day, house)
            before[day], filed_on[day] = entered_on(day), days.open_day(day, house)
        for count in counts:
            standing = before[count.day][count.table]
            earlier = _check_amount(count, standing, house)
            if standing.has(count):
                continue
            drop = Drop(
                table=count.table,
                day=filed_on[count.day],
                played_on=count.day,
                shift=count.shift or None,
                shifts_due=standing.due_after(count.shift, house) or None,
                at=timezone.now(),
                cents=count.cents,
                change_cents=count.cents - (earlier or 0),
                marker_cents=count.kinds.marker if count.kinds else None,
                coupon_cents=count.kinds.coupon if count.kinds else None,
                by=by,
                reason="" if earlier is None else count.reason,
            )
            chain.seal(drop.table, str(drop), [drop])
            standing.add(drop)
            booked.append(drop)
    return booked


def as_shown(day: date, table: str | None = None) -> list[object]:
    """What a drop form was drawn from, so that a stale one can be refused."""
    return [days.is_closed(day), table and entered(table, day).counts]


def book_as_seen(
    counts: Sequence[DropCount], by: str, seen_as: str, recounting: str | None = None
) -> list[Drop]:
    """Books a form's counts. One that changes nothing, as when sent twice, is never stale."""
    day = counts[0].day
    with locks.locked_transaction(*(count.table for count in counts)):
        shown = as_shown(day, recounting)
        if booked := book(counts, by):
            seen.check(
                seen_as, shown, f"The drop of {recounting}" if recounting else f"The day {day}"
            )
    return booked


def is_blind(slip: ChipSlip) -> bool:
    """Whether accounting may not see a count yet: a closer would give away the expected drop."""
    if not slip.is_count:
        return False
    session = slip.session - (slip.kind == ChipSlip.Kind.OPENER)  # an opener repeats a closer
    closer = chips.session_of(slip.table, session).closer
    if closer is None or days.is_closed(closer.day):
        return False
    return not entered(closer.table, closer.day).is_complete


def _check_shift(count: DropCount, shifts: list[str]) -> None:
    if count.shift in shifts:
        return
    whose = f"The drop of {count.table} for {count.day}"
    if shifts == [WHOLE_DAY]:
        raise Conflict(
            "drop-is-whole-day", f"{whose} is entered for the whole day, so it takes no shift."
        )
    named = ", ".join(filter(None, shifts))
    if count.shift == WHOLE_DAY:
        raise Conflict(
            "drop-is-by-shift", f"{whose} is entered by shift, so it needs one of {named}."
        )
    raise BadInput("unknown-shift", f"shift: {quote(count.shift)} is not one of {named}")
