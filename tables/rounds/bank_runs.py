"""Whether a round's banker has held the bank for too long, by the table's rounds on either side."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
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


class Neighbours:
    """Who banked near some new rounds, from one query, so that few of them need `findings`."""

    MOST: Final = 1000

    def __init__(self, rounds: Sequence[Round]) -> None:
        self._banked: dict[str, list[tuple[datetime, Banked]]] = defaultdict(list)
        self._is_whole = True
        if not (by_players := [round for round in rounds if round.banker != HOUSE]):
            return
        times = [round.at for round in by_players]
        near = BankTurn.objects.filter(
            round__table__in={round.table_id for round in by_players},
            round__at__range=(min(times) - LONGEST_BREAK, max(times) + LONGEST_BREAK),
        )
        now_void = Coalesce(F("round__corrected__void"), F("round__void"))
        held = near.exclude(chung="").alias(now_void=now_void).filter(now_void=False)
        rows = held.values_list("round__table", "round__at", "seat", "player")[: self.MOST]
        self._is_whole = len(rows) < self.MOST
        for table, at, seat, player in rows:
            self._banked[table].append((at, Banked(seat, player)))

    def add(self, round: Round, banker: Banked) -> None:
        if not round.void:
            self._banked[round.table_id].append((round.at, banker))

    def may_run_on(self, round: Round, banker: Banked) -> bool:
        """Whether the same player may have banked the round before this one, or the one after."""
        if round.void or round.banker == HOUSE:
            return False
        banked = self._banked[round.table_id]
        before = max((at for at, _ in banked if at <= round.at), default=None)
        after = min((at for at, _ in banked if at > round.at), default=None)
        beside = (other for at, other in banked if at in (before, after))
        return not self._is_whole or any(map(banker.is_same_player, beside))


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
