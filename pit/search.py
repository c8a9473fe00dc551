"""Finds rounds, newest first.

Seats, players, amounts and cards have no index, so one search reads a stretch of rounds of fixed
length and says where it stopped. Its cost then does not depend on how much history there is.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db.models import F, OuterRef, Prefetch, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

from paigow.cards import NAMES, Cards
from pit.paging import PAGE_SIZE
from tables.models import Correction, Finding, OtherDealer, PlayedHand, Round, Wager

STRETCH: Final = 2000
# What `Query.kind` can ask for, beside one kind of finding.
ANY_FINDING, CORRECTED = "any", "corrected"


@dataclass(frozen=True, kw_only=True)
class SearchQuery:
    """Seat, player, amount and cards must all fit the same hand, in any version of a round.

    The player and amount may instead fit one wager behind that hand, as the round now stands.
    """

    table: str = ""
    dealer: str = ""
    since: datetime | None = None
    until: datetime | None = None  # not included
    seat: int | None = None
    player: str = ""
    amount_cents: int | None = None
    cards: Cards = ()
    kind: str = ""

    @property
    def is_of_an_owner(self) -> bool:
        return bool(self.player) or self.amount_cents is not None

    @property
    def is_of_a_hand(self) -> bool:
        return self.is_of_an_owner or self.seat is not None or bool(self.cards)

    def hands(self) -> QuerySet[PlayedHand]:
        """Those with the seat and cards, whoever bet on them."""
        hands = PlayedHand.objects.filter(*(Q(cards__contains=NAMES[card]) for card in self.cards))
        return hands if self.seat is None else hands.filter(seat=self.seat)

    def own_hands(self) -> QuerySet[PlayedHand]:
        """Those whose own player fits too."""
        if not self.is_of_a_hand:
            return PlayedHand.objects.none()
        return self.hands().filter(self._owner("wager_cents", "total_cents"))

    def wagers_behind(self) -> QuerySet[Wager]:
        """Those that fit, of the wagers behind a hand and the stakes behind a banker."""
        if not self.is_of_an_owner:
            return Wager.objects.none()
        due = F("won_cents") - F("commission_cents") - F("fee_cents")
        return Wager.objects.alias(due=due).filter(
            self._owner("amount_cents", "due"),
            _has_any(self.hands().filter(seat=OuterRef("seat")), of="round"),
            behind__gt=0,
        )

    def _owner(self, bet: str, net: str) -> Q:
        fits = Q(player__icontains=self.player) if self.player else Q()
        if (cents := self.amount_cents) is not None:
            fits &= Q((bet, abs(cents))) | Q((f"{net}__in", [cents, -cents]))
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
    behind: Wager | None  # what fitted, if it was a wager behind that hand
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
    edge = None
    if query.is_of_a_hand or query.kind or query.dealer:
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
    own, behind = query.own_hands(), query.wagers_behind()
    if query.is_of_an_owner:
        rounds = rounds.filter(_has_any(own) | _has_any(behind))
    elif query.is_of_a_hand:
        rounds = rounds.filter(_has_any(own))
    latest_first = ("-version", "seat")
    banks = PlayedHand.objects.filter(is_bank=True)
    ridden = query.hands() if query.is_of_an_owner else PlayedHand.objects.none()
    found = list(
        rounds.defer("record", "result")
        .select_related("dealer", "corrected")
        .prefetch_related(
            "findings",
            Prefetch("played_hands", banks.order_by(*latest_first), "banks"),
            Prefetch("played_hands", own.order_by(*latest_first), "own"),
            Prefetch("played_hands", ridden.order_by(*latest_first), "ridden"),
            Prefetch("wagers", behind.order_by("seat", "behind"), "behind"),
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


def _has_any(rows: QuerySet[Any], of: str = "pk") -> Q:
    """Unlike EXISTS, this form is never planned as a join that reads the whole other table."""
    return Q(IsNull(Subquery(rows.filter(round=OuterRef(of)).values("round")[:1]), False))


def _hit(round: Round) -> Hit:
    now = getattr(round, "corrected", round)
    banks, own, ridden, wagers = (
        getattr(round, name) for name in ("banks", "own", "ridden", "behind")
    )
    bank, hand, behind = next(iter(banks), None), next(iter(own), None), None
    if wagers and not (bank and hand and hand.version == bank.version):
        behind = wagers[0]
        hand = next(each for each in ridden if each.seat == behind.seat)
    superseded = bool(bank and hand and hand.version < bank.version)
    totals = now.void, now.wagered_cents, now.house_cents
    return Hit(round, now is not round, *totals, bank, hand, behind, superseded)
