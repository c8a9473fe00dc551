"""Finds rounds, newest first.

Seats, players, amounts and cards have no index, so one search reads a stretch of rounds of fixed
length and says where it stopped. Its cost then does not depend on how much history there is.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db.models import OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from paigow.cards import NAMES, Cards
from pit.paging import PAGE_SIZE
from tables.models import Correction, Finding, OtherDealer, PlayedHand, Round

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
    bank: PlayedHand | None
    hand: PlayedHand | None  # the one that was asked about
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
    if of_a_hand or query.kind or query.dealer:
        # Rounds at the edge's very time are all read, so times alone find it, from the index.
        indexed = rounds.filter(Q(dealer=query.dealer)) if query.dealer else rounds
        times = indexed.order_by("-at").values_list("at", flat=True)
        edge = next(iter(times[STRETCH : STRETCH + 1]), None)
        rounds = rounds.filter(at__gte=edge) if edge else rounds
    if query.dealer:
        # These are few. Given as ids, they leave the database free to use the dealer's index.
        shared = OtherDealer.objects.filter(dealer=query.dealer).values_list("round", flat=True)
        rounds = rounds.filter(Q(dealer=query.dealer) | Q(pk__in=list(shared)))
    if query.kind:
        rounds = rounds.filter(_has_any(_of_kind(query.kind)))
    latest_first = PlayedHand.objects.order_by("-version", "seat")
    fitting = latest_first.filter(of_a_hand) if of_a_hand else latest_first.none()
    if of_a_hand:
        rounds = rounds.filter(_has_any(fitting.order_by()))
    found = list(
        rounds.defer("record", "result")
        .select_related("dealer", "corrected")
        .prefetch_related(
            "findings",
            Prefetch("played_hands", latest_first.filter(is_bank=True), "banks"),
            Prefetch("played_hands", fitting, "fitting"),
        )[: PAGE_SIZE + 1]
    )
    page = found[:PAGE_SIZE]
    hits = list(map(_hit, page))
    if len(found) > PAGE_SIZE:
        return Found(hits, Mark(page[-1].at, page[-1].id))
    return Found(hits, Mark(edge, "") if edge else None)


def _indexed(query: SearchQuery) -> QuerySet[Round]:
    given = {
        "table": query.table,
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
    return Q(IsNull(Subquery(rows.filter(round=OuterRef("pk")).values("round")[:1]), False))


def _hit(round: Round) -> Hit:
    now = getattr(round, "corrected", round)
    bank, hand = (next(iter(getattr(round, name)), None) for name in ("banks", "fitting"))
    superseded = bool(bank and hand and hand.version < bank.version)
    totals = now.void, now.wagered_cents, now.house_cents
    return Hit(round, now is not round, *totals, bank, hand, superseded)
