"""Finds rounds, newest first.

Seats, players, amounts and cards have no index, so one search reads a stretch of rounds of fixed
length and says where it stopped. Its cost then does not depend on how much history there is.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db.models import OuterRef, Q, QuerySet, Subquery

from paigow.cards import NAMES, Cards
from pit.paging import PAGE_SIZE
from tables.models import Finding, Hand, Round

STRETCH: Final = 2000


@dataclass(frozen=True, kw_only=True)
class Query:
    """Seat, player, amount and cards must all fit the same hand."""

    table: str = ""
    dealer: str = ""
    since: datetime | None = None
    until: datetime | None = None  # not included
    seat: int | None = None
    player: str = ""
    amount_cents: int | None = None
    cards: Cards = ()
    kind: str = ""


class Mark(NamedTuple):
    """A place in the order of rounds."""

    at: datetime
    id: str


class Found(NamedTuple):
    rounds: list[Round]
    stopped_at: Mark | None  # None if nothing is left to read

    @property
    def is_full(self) -> bool:
        return len(self.rounds) == PAGE_SIZE


def find(query: Query, before: Mark | None = None, hidden: str | None = None) -> Found:
    rounds = _indexed(query).exclude(pk=hidden or "").order_by("-at", "-id")
    if before:
        rounds = rounds.filter(at__lte=before.at).exclude(at=before.at, id__gte=before.id)
    edge = None
    if tests := _unindexed(query):
        # Rounds at the edge's very time are all read, so times alone find it, from the index.
        times = rounds.order_by("-at").values_list("at", flat=True)
        edge = next(iter(times[STRETCH : STRETCH + 1]), None)
        rounds = rounds.filter(at__gte=edge) if edge else rounds
    for name, rows in tests.items():
        # Unlike EXISTS, this form is never planned as a join that reads the whole other table.
        first = Subquery(rows.filter(round=OuterRef("pk")).values("seat")[:1])
        rounds = rounds.alias(**{name: first}).filter(**{f"{name}__isnull": False})
    found = list(
        rounds.defer("record", "result")
        .select_related("dealer")
        .prefetch_related("hands", "findings", "corrections")[: PAGE_SIZE + 1]
    )
    if len(found) > PAGE_SIZE:
        last = found[PAGE_SIZE - 1]
        return Found(found[:PAGE_SIZE], Mark(last.at, last.id))
    return Found(found, Mark(edge, "") if edge else None)


def matching_hands(query: Query, rounds: list[Round]) -> dict[str, Hand]:
    """By round, the first hand that the query asked about, if it asked about one."""
    if not (fits := _hand_filter(query)):
        return {}
    hands = Hand.objects.filter(fits, round__in=rounds).order_by("-seat")
    return {hand.round_id: hand for hand in hands}


def _indexed(query: Query) -> QuerySet[Round]:
    given = {
        "table": query.table,
        "dealer": query.dealer,
        "at__gte": query.since,
        "at__lt": query.until,
    }
    return Round.objects.filter(**{name: value for name, value in given.items() if value})


def _unindexed(query: Query) -> dict[str, QuerySet[Any]]:
    tests: dict[str, QuerySet[Any]] = {}
    if query.kind:
        found = Finding.objects.all()
        tests["finding"] = found if query.kind == "any" else found.filter(kind=query.kind)
    if fits := _hand_filter(query):
        tests["hand"] = Hand.objects.filter(fits)
    return tests


def _hand_filter(query: Query) -> Q:
    fits = Q(*(Q(cards__contains=NAMES[card]) for card in query.cards))
    if query.seat is not None:
        fits &= Q(seat=query.seat)
    if query.player:
        fits &= Q(player__icontains=query.player)
    if (cents := query.amount_cents) is not None:
        fits &= Q(wager_cents=abs(cents)) | Q(total_cents__in=[cents, -cents])
    return fits
