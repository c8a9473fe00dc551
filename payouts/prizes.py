"""Ledger rows for a prize whose chips stay in the tray. Settlement has booked it as paid."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import TypeAlias

from django.db.models import Q

from casino.models import House
from payouts import buy_ins, days, ledger
from payouts.ledger import Posting
from payouts.models import Account, Booking, Entry

Held: TypeAlias = dict[tuple[int, str], int]  # cents, by seat and bet


def posting(event: Booking.Event, table: str, round_id: str, at: datetime) -> Posting:
    """It is filed under the day whose count will see these chips stay or go."""
    house = House.get()
    day = buy_ins.counting_day(table, house)
    settled = Booking.objects.get(round_id=round_id, event=Booking.Event.SETTLE)
    return Posting(
        Booking(
            event=event,
            round_id=round_id,
            at=at,
            day=day,
            played_on=day,
            shift=days.shift_at(at, house),
            table=table,
            dealer=settled.dealer,
            game=settled.game,
            banked=settled.banked,
        )
    )


def hold(table: str, round_id: str, held: Held, at: datetime, *, undo: bool = False) -> None:
    """Call it in a transaction that holds the table."""
    holding = posting(Booking.Event.HOLD, table, round_id, at)
    for (seat, bet), cents in held.items():
        holding.move(Account.TRAY, Account.PRIZES_HELD, -cents if undo else cents, seat, bet)
    ledger.post(table, f"round {round_id}", [holding])


def still_held(round_ids: Iterable[str]) -> Counter[tuple[str, int, str]]:
    """Cents, by round, seat and bet."""
    entries = Entry.objects.filter(
        Q(debit=Account.PRIZES_HELD) | Q(credit=Account.PRIZES_HELD),
        booking__round_id__in=list(round_ids),
    )
    held: Counter[tuple[str, int, str]] = Counter()
    for entry in entries.select_related("booking"):
        cents = entry.cents if entry.credit == Account.PRIZES_HELD else -entry.cents
        held[entry.booking.round_id, entry.seat or 0, entry.bet] += cents
    return held
