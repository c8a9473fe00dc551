"""Signed counts, drops and closed days for the demo casino, made to fit its recorded play."""

from datetime import date, timedelta
from random import Random

from casino.models import House, Role
from demo import cage, patrons
from payouts import chips, closing, days, drop, reconciliation
from payouts.chips import Kind, Signers
from payouts.models import Total, Tray

FLOAT_CENTS = 20_000_00
# What the first table's tray lacks, by how many days ago. The larger is listed for its hold.
SHORT = {
    2: (50_00, "Surveillance saw a pushed $50 wager paid as a win."),
    3: (9_000_00, "Eighteen $500 chips are missing. Surveillance is reviewing the day."),
}


def keep_books(busy_days: int, counted_by_shift: str) -> None:
    """Closes the older days. Yesterday is left with one drop to enter, and today is open."""
    rng, today = Random(11), days.today(House.get())
    tables = [table for table in Tray.codes() if table != counted_by_shift]
    first = {table: Total.objects.filter(table=table).earliest("day").day for table in tables}
    dealers, bosses = cage.staff(Role.DEALER), cage.staff(Role.PIT)
    accountant = cage.staff(Role.ACCOUNTING)[0].username

    def count(table: str, kind: Kind, cents: int, day: date) -> None:
        signed = Signers(rng.choice(dealers), rng.choice(bosses), at=cage.start_of(day))
        chips.sign(table, kind, cage.stack(cents), signed, carry_on=kind == Kind.CLOSER)

    trays = dict.fromkeys(tables, FLOAT_CENTS)
    for table in tables:
        count(table, Kind.OPENER, FLOAT_CENTS, first[table])
    for ago in range((today - min(first.values())).days, 0, -1):
        day = today - timedelta(days=ago)
        for table in (table for table in tables if first[table] <= day):
            short, why = SHORT.get(ago, (0, "")) if table == tables[0] else (0, "")
            dropped = rng.randrange(1_500_00, 4_000_00, 20_00)
            dropped = dropped if ago <= busy_days else dropped // 180_00 * 20_00
            patrons.sell_chips(rng, table, day, dropped)
            trays[table] += reconciliation.table_day(table, day).recorded - dropped - short
            if (lacking := (FLOAT_CENTS - trays[table]) // 1_000_00 * 1_000_00) >= 3_000_00:
                credit = 500_00 if rng.random() < 0.3 else 0
                cage.transfer(table, Kind.FILL, lacking, cage.start_of(day) + timedelta(hours=12))
                if credit:
                    at = cage.start_of(day) + timedelta(hours=20)
                    cage.transfer(table, Kind.CREDIT, credit, at)
                trays[table] += lacking - credit
            count(table, Kind.CLOSER, trays[table], day + timedelta(days=1))
            if (ago, table) != (1, tables[-1]):
                # One day, nobody recorded a coupon as such.
                coupon = 25_00 if (ago, table) == (2, tables[1]) else 0
                kinds = drop.Kinds(dropped - coupon, 0, coupon)
                drop.book([drop.DropCount(table, day, dropped, kinds=kinds)], accountant)
            if short:
                reconciliation.explain(table, day, -short, why, accountant)
        if 1 < ago <= busy_days:
            closing.close(day, accountant)
