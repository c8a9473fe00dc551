"""Counts what each dealer did in a set of rounds, in a fixed number of queries."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from statistics import quantiles
from typing import Final, TypeAlias

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from paigow.audit import PAYMENT_KINDS
from paigow.cards import JOKER, NAMES
from paigow.deal import HOUSE
from pit import second_look
from tables.models import Finding, Hand, Round, stored_rules

# A longer gap between two rounds is a break or an empty table, not slow dealing.
LONGEST_ROUND: Final = timedelta(minutes=10)
# The errors that fall on one seat. A mis-set bank is not among them: it helps every seat, and its
# finding names the largest bet, so an honest dealer would seem to favour high rollers.
STEERABLE: Final = PAYMENT_KINDS | {"outcome", second_look.KIND}
_DEALER: Final = "round__dealer__username"


@dataclass
class Tally:
    rounds: int = 0  # voids included
    voids: int = 0  # rounds that were void, or had a hand voided after cards were seen
    hands: int = 0
    days: set[date] = field(default_factory=set)
    gaps: dict[date, list[float]] = field(default_factory=lambda: defaultdict(list))  # in seconds
    dice: Counter[int] = field(default_factory=Counter)  # by total

    # Hands that had to be set the house way, by the rule that applied, and by day.
    checked: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    missed_on: Counter[date] = field(default_factory=Counter)

    mispaid_rounds: set[str] = field(default_factory=set)
    overpaid_cents: list[int] = field(default_factory=list)
    underpaid_cents: list[int] = field(default_factory=list)
    mispaid_cents_on: Counter[date] = field(default_factory=Counter)  # net, in players' favour

    # Fair samples of a deck with a joker, by whether the hand was the bank's.
    sampled: Counter[bool] = field(default_factory=Counter)
    jokers: Counter[bool] = field(default_factory=Counter)
    unseen: int = 0  # hands without cards, in rounds where someone surrendered

    hands_of: Counter[str] = field(default_factory=Counter)  # by named player
    favoured: dict[str, set[tuple[str, int]]] = field(default_factory=lambda: defaultdict(set))
    favoured_cents: Counter[str] = field(default_factory=Counter)

    @property
    def timed(self) -> list[float]:
        return [gap for gaps in self.gaps.values() for gap in gaps]

    @property
    def pace(self) -> list[float] | None:
        return quartiles(self.timed)


Tallies: TypeAlias = dict[str, Tally]


def quartiles(seconds: list[float]) -> list[float] | None:
    return quantiles(seconds) if len(seconds) >= 10 else None


def count(rounds: QuerySet[Round]) -> Tallies:
    """By the username of the dealer who settled each round."""
    tallies: Tallies = defaultdict(Tally)
    digests = _count_rounds(tallies, rounds)
    hands = Hand.objects.filter(round__in=rounds.filter(void=False))
    _count_settings(tallies, hands)
    one_deck = [digest for digest in digests if stored_rules(digest).cards == 7]
    _count_jokers(tallies, rounds.filter(void=False, rules__in=one_deck))
    _count_players(tallies, hands)
    _count_errors(tallies, rounds)
    _count_void_hands(tallies, rounds)
    return dict(tallies)


def _count_rounds(tallies: Tallies, rounds: QuerySet[Round]) -> set[str]:
    digests: set[str] = set()
    last: dict[str, tuple[str, datetime]] = {}
    rows = rounds.order_by("at").values_list(
        "dealer__username", "table", "at", "day", "void", "dice", "rules"
    )
    for dealer, table, at, day, void, dice, digest in rows.iterator():
        tally = tallies[dealer]
        tally.rounds += 1
        tally.voids += void
        tally.days.add(day)
        digests.add(digest)
        if dice and dice >= 3 and stored_rules(digest).dice == "dice":
            tally.dice[dice] += 1
        dealer_before, at_before = last.get(table, (None, at))
        if dealer_before == dealer and not void and timedelta() < at - at_before <= LONGEST_ROUND:
            tally.gaps[day].append((at - at_before).total_seconds())
        last[table] = dealer, at
    return digests


def _count_void_hands(tallies: Tallies, rounds: QuerySet[Round]) -> None:
    voided = Finding.objects.filter(round__in=rounds.filter(void=False), kind="void")
    for dealer, _ in voided.values_list(_DEALER, "round").distinct():
        tallies[dealer].voids += 1


def _count_settings(tallies: Tallies, hands: QuerySet[Hand]) -> None:
    rows = hands.exclude(audited_rule="").values_list(_DEALER, "round__day", "audited_rule")
    counted = rows.annotate(checked=Count("*"), missed=Count("pk", filter=Q(mis_set=True)))
    for dealer, day, rule, checked, missed in counted:
        tally = tallies[dealer]
        tally.checked[rule] += checked
        tally.missed[rule] += missed
        tally.missed_on[day] += missed


def _count_jokers(tallies: Tallies, rounds: QuerySet[Round]) -> None:
    fair = Hand.objects.filter(unbiased=True, round__in=rounds).values_list(_DEALER, "is_bank")
    holds_joker = Q(cards__contains=NAMES[JOKER])
    for dealer, is_bank, sampled, jokers in fair.annotate(
        sampled=Count("*"), jokers=Count("pk", filter=holds_joker)
    ):
        tallies[dealer].sampled[is_bank] = sampled
        tallies[dealer].jokers[is_bank] = jokers
    surrendered = rounds.filter(record__icontains='"surrender"')
    unseen = Hand.objects.filter(cards="", round__in=surrendered)
    for dealer, number in unseen.values_list(_DEALER).annotate(number=Count("*")):
        tallies[dealer].unseen = number


def _count_players(tallies: Tallies, hands: QuerySet[Hand]) -> None:
    rows = hands.exclude(seat=HOUSE).values_list(_DEALER, "player")
    for dealer, player, number in rows.annotate(number=Count("*")):
        tallies[dealer].hands += number
        if player:
            tallies[dealer].hands_of[player] = number


def _count_errors(tallies: Tallies, rounds: QuerySet[Round]) -> None:
    gainer = Hand.objects.filter(round=OuterRef("round"), seat=OuterRef("gained_by"))
    errors = Finding.objects.filter(round__in=rounds, kind__in=STEERABLE, cost_cents__gt=0)
    rows = errors.annotate(player=Subquery(gainer.values("player")[:1])).values_list(
        _DEALER, "round", "round__day", "kind", "gained_by", "cost_cents", "player"
    )
    for dealer, round_id, day, kind, seat, cost, player in rows:
        tally, cents = tallies[dealer], cost or 0
        if kind in PAYMENT_KINDS:
            over = seat != HOUSE
            tally.mispaid_rounds.add(round_id)
            (tally.overpaid_cents if over else tally.underpaid_cents).append(cents)
            tally.mispaid_cents_on[day] += cents if over else -cents
        if seat and player in tally.hands_of:
            tally.favoured[player].add((round_id, seat))
            tally.favoured_cents[player] += cents
