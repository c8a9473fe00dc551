"""`post` writes every ledger row, with the totals and meters that follow from it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from django.db import connection
from django.db.models import F, Model, Sum

from casino.db import locks, sql
from casino.history import chain
from casino.history.models import Sealed
from payouts.models import Account, Booking, Entry, Meter, TaxFlag, Total
from payouts.models.ledger import FILED_BY

# These accounts are totalled for each bet, as in "side-bets/fortune".
BY_BET = {
    Account.SIDE_BETS,
    Account.METER,
    Account.METER_FUNDING,
    Account.METER_SEED,
    Account.METER_RESERVE,
    Account.METER_ADJUSTED,
}
_FILED = attrgetter(*FILED_BY)


@dataclass
class Posting:
    """A booking, with its rows, before it is written."""

    booking: Booking
    entries: list[Entry] = field(default_factory=list)
    tax_flags: list[TaxFlag] = field(default_factory=list)

    def move(
        self, debit: str, credit: str, cents: int, seat: int | None = None, bet: str = ""
    ) -> None:
        """Adds a row. A negative amount runs the other way, and zero adds nothing."""
        if cents < 0:
            debit, credit = credit, debit
        if cents:
            of, cents = self.booking.id, abs(cents)
            self.entries.append(
                Entry(booking_id=of, debit=debit, credit=credit, cents=cents, seat=seat, bet=bet)
            )


class Draft:
    """Postings and the history `rows` behind them: one link of a table's chain, not yet written."""

    def __init__(
        self,
        table: str,
        subject: str,
        postings: Sequence[Posting],
        rows: Sequence[Sealed] = (),
        derived: Sequence[Model] = (),
    ) -> None:
        sealed = list(rows)
        self.changes: list[tuple[tuple[Any, ...], Counter[str]]] = []
        for posting in postings:
            sealed += [posting.booking, *posting.entries, *posting.tax_flags]
            filed = _FILED(posting.booking)
            self.changes.append((filed, sums(posting.booking, posting.entries)))
        self.link = chain.Draft(table, subject, sealed, derived)


def post(
    table: str,
    subject: str,
    postings: Sequence[Posting],
    rows: Sequence[Sealed] = (),
    derived: Sequence[Model] = (),
) -> None:
    """Writes one `Draft`. Call it in a transaction that holds that table."""
    post_all([Draft(table, subject, postings, rows, derived)])


def post_all(drafts: Sequence[Draft], derived: Sequence[Model] = ()) -> None:
    """Writes the drafts in turn, and then adds to each total and meter once."""
    chain.seal_all([draft.link for draft in drafts], derived)
    changes: dict[tuple[Any, ...], Counter[str]] = defaultdict(Counter)
    for draft in drafts:
        for filed, totals in draft.changes:
            changes[filed].update(totals)
    meters: Counter[str] = Counter()
    for filed, totals in changes.items():
        _add_to_totals(filed, {name: value for name, value in totals.items() if value})
        for name, cents in totals.items():
            account, _, bet = name.partition("/")
            if account == Account.METER and cents:
                meters[bet] += cents
    for bet, cents in meters.items():
        _add_to_meter(bet, cents)


def sums(booking: Booking, entries: Iterable[Entry]) -> Counter[str]:
    """What a booking adds to the totals: its figures, and each account's credits less debits."""
    totals: Counter[str] = Counter(booking.figures)
    for entry in entries:
        for account, cents in ((entry.credit, entry.cents), (entry.debit, -entry.cents)):
            totals[f"{account}/{entry.bet}" if account in BY_BET else str(account)] += cents
    return totals


def claim_meter(bet: str) -> int | None:
    """A meter's value, held until the transaction ends. None if it has never been seeded."""
    locks.hold_property()
    return read_meter(bet)


def read_meter(bet: str) -> int | None:
    meter = sql.get(Meter, bet)
    return meter.cents if meter else None


def read_reserve(bet: str) -> int:
    """What was bet past a meter's ceiling, and has not yet paid for a seed."""
    totals = Total.objects.filter(name=f"{Account.METER_RESERVE}/{bet}")
    return int(totals.aggregate(cents=Sum("value"))["cents"] or 0)


def _add_to_meter(bet: str, cents: int) -> None:
    locks.hold_property()
    if not Meter.objects.filter(bet=bet).update(cents=F("cents") + cents):
        Meter.objects.create(bet=bet, cents=cents)


def _add_to_totals(filed: tuple[Any, ...], totals: dict[str, int]) -> None:
    """One statement for any number of totals. The ORM's upsert can only overwrite, not add."""
    if not totals:
        return
    table, (day, *rest) = Total._meta.db_table, filed
    key = ", ".join(f'"{column}"' for column in (*FILED_BY, "name"))
    each = "json_each_text" if connection.vendor == "postgresql" else "json_each"
    with connection.cursor() as cursor:
        # Without a WHERE, SQLite would read the ON as a join's.
        cursor.execute(
            f"INSERT INTO {table} ({key}, value) "
            f"SELECT {'%s, ' * len(filed)} key, CAST(value AS bigint) FROM {each}(%s) WHERE true "
            f"ON CONFLICT ({key}) DO UPDATE SET value = {table}.value + excluded.value",
            [day.isoformat(), *rest, json.dumps(totals)],
        )
