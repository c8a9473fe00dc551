"""Finds rounds, newest first.

Seats, players, amounts and cards have no index, so one search reads a stretch of rounds of fixed
length and says where it stopped. Its cost then does not depend on how much history there is.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from paigow.cards import NAMES, Cards
from pit import versions
from pit.paging import PAGE_SIZE
from pit.versions import Version
from tables.models import Correction, Finding, Hand, Round

STRETCH: Final = 2000
# What `Query.kind` can ask for, beside one kind of finding.
ANY_FINDING, CORRECTED = "any", "corrected"


@dataclass(frozen=True, kw_only=True)
class SearchQuery:
    """Seat, player, amount and cards must all fit the same hand, in any version of a round."""

    table: str = ""
    dealer: str = ""
    since: datetime | None = None
    until: datetime | None = None  # not included
    seat: int | None = None
    player: str = ""
    amount_cents: int | None = None
    cards: Cards = ()
    kind: str = ""

    def hand_filter(self) -> Q:
        """Empty if nothing is asked about a hand."""
        fits = Q(*(Q(cards__contains=NAMES[card]) for card in self.cards))
        if self.seat is not None:
            fits &= Q(seat=self.seat)
        if self.player:
            fits &= Q(player__icontains=self.player)
        if (cents := self.amount_cents) is not None:
            fits &= Q(wager_cents=abs(cents)) | Q(total_cents__in=[cents, -cents])
        return fits

    def fits(self, hand: Hand) -> bool:
        """`hand_filter`, for a hand that has no row."""
        cents = self.amount_cents
        return (
            all(NAMES[card] in hand.cards for card in self.cards)
            and self.seat in (None, hand.seat)
            and self.player.upper() in hand.player.upper()
            and (cents is None or abs(cents) in (hand.wager_cents, abs(hand.total_cents)))
        )


class Mark(NamedTuple):
    """A place in the order of rounds."""

    at: datetime
    id: str


class Hit(NamedTuple):
    """A round as it now stands."""

    round: Round
    corrected: bool
    void: bool
    wagered_cents: int
    house_cents: int
    bank: Hand | None
    hand: Hand | None  # the one that was asked about
    superseded: bool  # that hand fitted only before a correction


class Found(NamedTuple):
    hits: list[Hit]
    stopped_at: Mark | None  # None if nothing is left to read

    @property
    def is_full(self) -> bool:
        return len(self.hits) == PAGE_SIZE


def find(query: SearchQuery, before: Mark | None = None, hidden: str | None = None) -> Found:
    rounds = _indexed(query).exclude(pk=hidden or "").order_by("-at", "-id")
    if before:
        rounds = rounds.filter(at__lte=before.at).exclude(at=before.at, id__gte=before.id)
    edge, of_a_hand = None, query.hand_filter()
    if of_a_hand or query.kind:
        # Rounds at the edge's very time are all read, so times alone find it, from the index.
        times = rounds.order_by("-at").values_list("at", flat=True)
        edge = next(iter(times[STRETCH : STRETCH + 1]), None)
        rounds = rounds.filter(at__gte=edge) if edge else rounds
    if query.kind:
        rounds = rounds.filter(_has_any(_of_kind(query.kind)))
    if of_a_hand:
        once_corrected = [
            round_id
            for round_id, history in versions.of_corrected(rounds).items()
            if any(query.fits(hand) for version in history for hand in version.hands)
        ]
        rounds = rounds.filter(_has_any(Hand.objects.filter(of_a_hand)) | Q(pk__in=once_corrected))
    found = list(
        rounds.defer("record", "result")
        .select_related("dealer")
        .prefetch_related("hands", "findings")[: PAGE_SIZE + 1]
    )
    page = found[:PAGE_SIZE]
    corrected = versions.of_corrected(Round.objects.filter(pk__in=[round.id for round in page]))
    hits = [_hit(query, round, corrected.get(round.id, [])) for round in page]
    if len(found) > PAGE_SIZE:
        return Found(hits, Mark(page[-1].at, page[-1].id))
    return Found(hits, Mark(edge, "") if edge else None)


def _indexed(query: SearchQuery) -> QuerySet[Round]:
    given = {
        "table": query.table,
        "dealer": query.dealer,
        "at__gte": query.since,
        "at__lt": query.until,
    }
    return Round.objects.filter(**{name: value for name, value in given.items() if value})


def _of_kind(kind: str) -> QuerySet[Any]:
    if kind == CORRECTED:
        return Correction.objects.order_by()
    return Finding.objects.all() if kind == ANY_FINDING else Finding.objects.filter(kind=kind)


def _has_any(rows: QuerySet[Any]) -> Q:
    """Unlike EXISTS, this form is never planned as a join that reads the whole other table."""
    return Q(IsNull(Subquery(rows.filter(round=OuterRef("pk")).values("link")[:1]), False))


def _hit(query: SearchQuery, round: Round, history: list[Version]) -> Hit:
    void, wagered, house = round.void, round.wagered_cents, round.house_cents
    latest_first = [version.hands for version in reversed(history)] or [list(round.hands.all())]
    if history:
        record, result = history[-1]
        void, house = bool(record.void), result.house_cents
        wagered = sum(hand.wager_cents for hand in record.hands)
    bank = next((hand for hand in latest_first[0] if hand.is_bank), None)
    fitting = (
        (hand, age > 0)
        for age, hands in enumerate(latest_first if query.hand_filter() else ())
        for hand in sorted(hands, key=lambda hand: hand.seat)
        if query.fits(hand)
    )
    return Hit(round, bool(history), void, wagered, house, bank, *next(fitting, (None, False)))
