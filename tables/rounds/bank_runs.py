"""Whether a round's banker has held the bank for too long, by the table's rounds on either side."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Final

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from paigow.deal import HOUSE
from paigow.record import Record
from paigow.result import Finding
from paigow.rules import RuleSet
from paigow.seat_audit import LONGEST_RUN, Banked, rotation
from payouts.models import Booking
from tables.models import BankTurn, Round

# After a longer break the game has begun afresh.
LONGEST_BREAK: Final = timedelta(hours=1)


def findings(round: Round, record: Record, rules: RuleSet) -> list[Finding]:
    """A paper slip can come in after later rounds, so those count toward its run too."""
    if record.void or record.bank.seat == HOUSE:
        return []
    reach = LONGEST_BREAK * LONGEST_RUN
    near = Round.objects.filter(
        table=round.table_id, at__range=(round.at - reach, round.at + reach)
    )
    played = near.alias(now_void=Coalesce(F("corrected__void"), F("void"))).filter(now_void=False)
    others = played.exclude(pk=round.id)
    earlier = others.filter(at__lte=round.at).order_by("-at", "-link")
    later = others.filter(at__gt=round.at).order_by("at", "link")
    run = [*_run(round, record, earlier), *_run(round, record, later)]
    return [found] if (found := rotation(record, run, rules)) else []


def _run(round: Round, record: Record, outward: QuerySet[Round]) -> Iterator[Banked]:
    """Those of `outward` that the same player banked, with no other round between."""
    banker, last = Banked(record.bank.seat, record.bank.player), round.at
    for other, at, source in outward.values_list("id", "at", "source")[:LONGEST_RUN]:
        chung = BankTurn.objects.filter(round=other).exclude(chung="").first()
        banked = Banked(chung.seat, chung.player) if chung else Banked(HOUSE)
        if not banker.is_same_player(banked) or abs(at - last) > LONGEST_BREAK:
            return
        # A tablet knows a new guest in the same seat from the last one, and keeps their turns.
        if source == round.source == Round.Source.TABLET and not (banker.player and banked.player):
            return
        slips = Booking.objects.filter(
            event=Booking.Event.SLIP,
            table=round.table_id,
            day__range=(round.day - timedelta(days=1), round.day + timedelta(days=1)),
            at__range=(min(at, last), max(at, last)),
        )
        awaited = set(slips.values_list("round_id", flat=True)) - {round.id}
        if Round.objects.filter(pk__in=awaited).count() < len(awaited):
            return  # nobody knows yet who banked the round that is on paper
        last = at
        yield banked
