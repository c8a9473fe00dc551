"""What whole records share on their way into the books, live through the API or by import."""

from collections.abc import Sequence
from datetime import datetime

from django.utils import timezone

from casino.errors import Conflict
from paigow.errors import BadInput
from paigow.record import Record
from paigow.result import Finding
from tables import booking, play
from tables.models import Round, Table


def aware(at: datetime) -> datetime:
    """A time with no offset is by the property's clock, which must have shown it just once."""
    if timezone.is_aware(at):
        return at
    local = timezone.make_aware(at)
    if local.utcoffset() != local.replace(fold=1).utcoffset():
        raise BadInput(f"at: the clocks changed at {at:%Y-%m-%d %H:%M}, so add its offset from UTC")
    return local


def same_play(sent: Record, stored: Record) -> bool:
    """Whether `sent` says nothing that the stored round does not."""
    required = ("dice", "void", "irregularities")
    optional = ("table", "dealer", "meter_cents")
    return (
        all(getattr(sent, name) == getattr(stored, name) for name in required)
        and all(getattr(sent, name) in (None, getattr(stored, name)) for name in optional)
        and _piles(sent) == _piles(stored)
        and ("game" not in sent.model_fields_set or sent.game == stored.game)
    )


def _piles(record: Record) -> list[dict[str, object]]:
    """The bank, then the hands by seat. The order of the cards within a hand says nothing."""
    groups = ("low", "high", "cards", "first_three")
    return [
        {name: sorted(value or ()) if name in groups else value for name, value in pile}
        for pile in (record.bank, *sorted(record.hands, key=lambda hand: hand.seat))
    ]


def book_whole(
    table: Table, settled: booking.Settled, source: Round.Source, findings: Sequence[Finding] = ()
) -> Round:
    """Books a round with its payment. If it is the one open on the tablet, the tablet moves on."""
    round_id = settled.record.id
    prefix, _, number = round_id.rpartition("-")
    if prefix != table.code and number.isdigit():
        for other in Table.objects.filter(code=prefix, round_id=round_id):
            raise Conflict(f"id: {round_id} is the round now open at table {other}")
    round = booking.book(settled, source, paid=True, findings=findings)
    if round_id == table.round_id:
        play.skip_booked_round(table, settled.dealer)
    return round
