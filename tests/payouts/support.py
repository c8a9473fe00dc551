"""A gaming day at T1, in short steps."""

from datetime import date, datetime, time, timedelta

from django.utils import timezone

from casino.db import locks
from paigow.record import Correction
from payouts import chips, drop, reconciliation
from payouts.query import Query
from payouts.reports.catalog import REPORTS
from payouts.reports.hold import HoldReview
from tables.rounds import booking
from tests.support import LOSER, WINNER, a_record, book

DAY = date(2026, 3, 14)
NEXT = DAY + timedelta(days=1)
# The hold review adds nothing up, and lists nothing without months of history.
SUMMED_REPORTS = [kind for kind in REPORTS if kind is not HoldReview]
TODAY = date(2026, 6, 10)  # see the `clock` fixture


def at(hours, day=DAY):
    """A time by the wall clock. Past 24, it is the small hours of the next calendar day."""
    return timezone.make_aware(datetime.combine(day, time()) + timedelta(hours=hours))


def sign(cast, kind, dollars, hours, table="T1", note="", carry_on=False):
    whole, cents = divmod(round(dollars * 100), 100)
    signed = chips.Signers(cast.d1, cast.pit1, note, at=at(hours))
    return chips.sign(table, kind, {100: whole, chips.LOOSE: cents}, signed, carry_on=carry_on)


def enter_drop(dollars, day=DAY, table="T1", reason="", shift=""):
    return drop.book([drop.DropCount(table, day, round(dollars * 100), reason, shift)], "books")


def play(round_id, hours, *, wins=None, loses=None, paid=None, **fields):
    """A round in which seat 1 `wins` or `loses` so many dollars."""
    hand = {"seat": 1, "wager": wins or loses, **(WINNER if wins else LOSER)}
    hand |= {} if paid is None else {"paid": paid}
    return book(a_record(id=round_id, at=at(hours).isoformat(), hands=[hand], **fields))


def correct(round, **changes):
    said = {"reason": "Seen on video", "asked_by": "pit1", "approved_by": "pit2"}
    fix = Correction.read(said | {"at": timezone.now().isoformat()} | changes)
    with locks.locked_transaction(round.table_id):
        booking.correct(round.id, fix)


def line(day=DAY):
    return reconciliation.table_day("T1", day)


def report(kind, first=DAY, last=None, by=None, **filters):
    by = by or next(iter(kind.groupings), "")
    return kind().sheet(Query(first, last or first, by, filters)).to_json()
