"""Signed counts, drops and closed days for the demo casino, made to fit its recorded play."""

from datetime import date, datetime, time, timedelta
from random import Random

from django.utils import timezone

from casino.models import House, Role, Staff
from demo import patrons
from payouts import chips, closing, days, drop, reconciliation
from payouts.chips import Kind, Signers
from payouts.models import Total, Tray

FLOAT_CENTS = 20_000_00
SHORT_CENTS = 50_00


def keep_books() -> None:
    """Closes the older days. Yesterday is left with one drop to enter, and today is open."""
    rng, house = Random(11), House.get()
    today, tables = days.today(house), Tray.codes()
    first = Total.objects.earliest("day").day
    dealers, bosses, accountants = (
        list(Staff.objects.filter(role=role)) for role in (Role.DEALER, Role.PIT, Role.ACCOUNTING)
    )
    accountant = accountants[0].username

    def sign(table: str, kind: Kind, cents: int, day: date, hours: int) -> None:
        start = timezone.make_aware(datetime.combine(day, time(house.day_starts)))
        signed = Signers(rng.choice(dealers), rng.choice(bosses), at=start + timedelta(hours=hours))
        chips.sign(table, kind, _stack(cents), signed, carry_on=kind == Kind.CLOSER)

    trays = dict.fromkeys(tables, FLOAT_CENTS)
    for table in tables:
        sign(table, Kind.OPENER, FLOAT_CENTS, first, 0)
    for ago in range((today - first).days, 0, -1):
        day = today - timedelta(days=ago)
        for table in tables:
            short = SHORT_CENTS if (ago, table) == (2, tables[0]) else 0
            dropped = rng.randrange(1_500_00, 4_000_00, 20_00)
            patrons.sell_chips(rng, table, day, dropped)
            trays[table] += reconciliation.table_day(table, day).recorded - dropped - short
            if (lacking := (FLOAT_CENTS - trays[table]) // 1_000_00 * 1_000_00) >= 3_000_00:
                credit = 500_00 if rng.random() < 0.3 else 0
                sign(table, Kind.FILL, lacking, day, 12)
                if credit:
                    sign(table, Kind.CREDIT, credit, day, 20)
                trays[table] += lacking - credit
            sign(table, Kind.CLOSER, trays[table], day, 24)
            if (ago, table) != (1, tables[-1]):
                drop.book([drop.DropCount(table, day, dropped)], accountant)
            if short:
                text = "Surveillance saw a pushed $50 wager paid as a win."
                reconciliation.explain(table, day, -short, text, accountant)
        if ago > 1:
            closing.close(day, accountant)


def _stack(cents: int) -> dict[int, int]:
    """A tray's worth of chips: some of each colour, and not only the largest."""
    stack = {}
    for value in (500_00, 100_00, 25_00, 5_00):
        stack[value] = cents * 6 // 10 // value if value > 5_00 else cents // value
        cents -= stack[value] * value
    for value in (1_00, 25, chips.LOOSE):
        stack[value], cents = divmod(cents, value)
    return stack
