"""What whole records share on their way into the books, live through the API or by import."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from casino.db import sql
from paigow.errors import BadInput, Conflict
from paigow.record import Record
from paigow.result import Finding
from tables.live import buy_ins, play
from tables.models import Round, Step, Table
from tables.rounds import booking, round_ids


def aware(at: datetime) -> datetime:
    """A time with no offset is by the property's clock, which must have shown it just once."""
    if timezone.is_aware(at):
        return at
    local = timezone.make_aware(at)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise BadInput(
            "time-ambiguous",
            f"at: the clocks changed at {at:%Y-%m-%d %H:%M}, so add its offset from UTC",
        )
    return local


def tablet_steps(round_id: str) -> list[Step]:
    """The steps of the round that a tablet opened under this id, however it is spelt."""
    prefix, _, number = round_id.rpartition("-")
    if not (number.isascii() and number.isdigit() and len(number) < 12):
        return []
    for table in sql.select(Table, "WHERE lower(substr(code, 1, 54)) = %s", prefix.lower()):
        opened = round_ids.of_tablet(table.code, int(number))
        if steps := sql.select(Step, "WHERE table_id = %s AND round_id = %s", table.code, opened):
            return sorted(steps, key=lambda step: step.number)
    return []


def claim_id(record: Record, steps: list[Step]) -> Record:
    """A round that is not booked yet, with the id that a tablet awaits it under, if one does."""
    if not steps:
        return record
    code, round_id = steps[0].table_id, steps[0].round_id
    if record.table != code:
        raise Conflict(
            "wrong-table", f"id: {round_id} is a round of table {code}, not of table {record.table}"
        )
    if play.felt_after(steps).is_over:
        return record.model_copy(update={"id": round_id})
    if any(step.kind not in (play.OPEN, "handover", buy_ins.STEP) for step in steps):
        raise Conflict(
            "round-in-play",
            f"id: {round_id} is the round now in play at table {code}. If this is that round, "
            "have the dealer tap Finished on paper first; if not, give it another id",
        )
    return record


def book_whole(
    table: Table, settled: booking.Settled, source: Round.Source, findings: Sequence[Finding] = ()
) -> Round:
    """Books a round with its payment. If its id is the next on the tablet, the tablet moves on."""
    round = booking.book(settled, source, paid=not settled.unconfirmed, findings=findings)
    if round_ids.key(round.id) == round_ids.key(table.round_id):
        play.skip_booked_round(table, settled.dealer)
    return round
