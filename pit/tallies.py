"""Counts what each dealer did in a set of rounds, in a fixed number of queries.

A corrected round counts as it now stands, but a correction never takes back a dealer's error.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from statistics import quantiles
from typing import Final, TypeAlias

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from paigow.audit import PAYMENT_KINDS
from paigow.cards import JOKER, NAMES
from paigow.deal import HOUSE
from pit import dealer_errors
from pit.dealer_errors import DealerError, Reliefs, made_by
from tables.live import step_authors
from tables.models import Finding, PlayedHand, Round, stored_rules

# A longer gap between two rounds is a break or an empty table, not slow dealing.
LONGEST_ROUND: Final = timedelta(minutes=10)
_DEALER: Final = "round__dealer__username"


@dataclass
class Tally:
    rounds: int = 0  # voids included
    voids: int = 0  # rounds that were void, or had a hand voided after cards were seen
    corrected: int = 0
    hands: int = 0
    days: set[date] = field(default_factory=set)
    gaps: dict[date, list[float]] = field(default_factory=lambda: defaultdict(list))  # in seconds
    dice: Counter[int] = field(default_factory=Counter)  # by total

    # Hands that had to be set the house way, by the rule that applied, and by day.
    checked: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    checked_on: Counter[date] = field(default_factory=Counter)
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

    def add_settings(self, day: date, rule: str, checked: int, missed: int) -> None:
        self.checked[rule] += checked
        self.missed[rule] += missed
        self.checked_on[day] += checked
        self.missed_on[day] += missed
        self.days.add(day)

    def add_payment(self, round_id: str, day: date, cents: int, gained_by: int | None) -> None:
        over = gained_by != HOUSE
        self.mispaid_rounds.add(round_id)
        (self.overpaid_cents if over else self.underpaid_cents).append(cents)
        self.mispaid_cents_on[day] += cents if over else -cents
        self.days.add(day)

    def add_hands(self, player: str, number: int) -> None:
        self.hands += number
        if player:
            self.hands_of[player] += number

    def add_favour(self, player: str, round_id: str, seat: int, cents: int) -> None:
        if player in self.hands_of:
            self.favoured[player].add((round_id, seat))
            self.favoured_cents[player] += cents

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
    """By the username of the dealer who settled each round, or who made an error before that."""
    tallies: Tallies = defaultdict(Tally)
    reliefs, digests = step_authors.across_reliefs(rounds), _count_rounds(tallies, rounds)
    hands = PlayedHand.objects.filter(round__in=rounds)
    dealt = hands.filter(was_dealt=True)
    _count_settings(tallies, hands.filter(setting_counts=True), reliefs)
    _count_players(tallies, dealt)
    one_deck = [digest for digest in digests if stored_rules(digest).cards == 7]
    _count_jokers(tallies, dealt.filter(round__rules__in=one_deck))
    for error in dealer_errors.steerable(rounds, reliefs):
        _count_error(tallies, error)
    _count_seen_on_video(tallies, rounds, reliefs)
    _count_taken_back(tallies, rounds)
    return dict(tallies)


def _count_rounds(tallies: Tallies, rounds: QuerySet[Round]) -> set[str]:
    """Returns the rule sets that they were played by."""
    digests: set[str] = set()
    last: dict[str, tuple[str, datetime]] = {}
    voidings = Finding.objects.filter(round__in=rounds, kind="void")
    voided_after_cards = set(voidings.values_list("round", flat=True))
    rows = rounds.order_by("at").values_list(
        "id",
        "dealer__username",
        "table",
        "at",
        "day",
        "void",
        "rules",
        "corrected__void",
        Coalesce("corrected__dice", "dice"),
    )
    for round_id, dealer, table, at, day, void, digest, corrected_void, dice in rows.iterator():
        tally = tallies[dealer]
        dealer_before, at_before = last.get(table, (None, at))
        if dealer_before == dealer and not void and timedelta() < at - at_before <= LONGEST_ROUND:
            tally.gaps[day].append((at - at_before).total_seconds())
        last[table] = dealer, at
        if corrected_void is not None:
            void = corrected_void
            tally.corrected += 1
        tally.rounds += 1
        tally.voids += void or round_id in voided_after_cards
        tally.days.add(day)
        digests.add(digest)
        if dice and dice >= 3 and stored_rules(digest).dice == "dice":
            tally.dice[dice] += 1
    return digests


def _count_settings(tallies: Tallies, audited: QuerySet[PlayedHand], reliefs: Reliefs) -> None:
    columns = (_DEALER, "round__day", "audited_rule")
    relieved = audited.filter(round__in=reliefs).values_list(*columns, "round", "seat", "mis_set")
    for dealer, day, rule, round_id, seat, mis_set in relieved:
        setter = made_by(reliefs, round_id, "house-way", seat, dealer)
        tallies[setter].add_settings(day, rule, 1, mis_set)
    rows = audited.exclude(round__in=reliefs).values_list(*columns)
    counted = rows.annotate(checked=Count("*"), missed=Count("pk", filter=Q(mis_set=True)))
    for dealer, day, rule, checked, missed in counted:
        tallies[dealer].add_settings(day, rule, checked, missed)


def _count_players(tallies: Tallies, hands: QuerySet[PlayedHand]) -> None:
    rows = hands.exclude(seat=HOUSE).values_list(_DEALER, "player")
    for dealer, player, number in rows.annotate(number=Count("*")):
        tallies[dealer].add_hands(player, number)


def _count_jokers(tallies: Tallies, hands: QuerySet[PlayedHand]) -> None:
    fair = hands.filter(unbiased=True).values_list(_DEALER, "is_bank")
    holds_joker = Q(cards__contains=NAMES[JOKER])
    for dealer, is_bank, sampled, jokers in fair.annotate(
        sampled=Count("*"), jokers=Count("pk", filter=holds_joker)
    ):
        tallies[dealer].sampled[is_bank] = sampled
        tallies[dealer].jokers[is_bank] = jokers
    unseen = hands.filter(cards="", round__in=hands.filter(surrendered=True).values("round"))
    for dealer, number in unseen.values_list(_DEALER).annotate(number=Count("*")):
        tallies[dealer].unseen = number


def _count_error(tallies: Tallies, error: DealerError) -> None:
    tally, seat, player = tallies[error.dealer], error.gained_by, error.player
    if error.kind in PAYMENT_KINDS:
        tally.add_payment(error.round, error.day, error.cents, seat)
    if seat and player:
        tally.add_favour(player, error.round, seat, error.cents)


def _count_seen_on_video(tallies: Tallies, rounds: QuerySet[Round], reliefs: Reliefs) -> None:
    """Whom these favoured is counted from the second look's own findings."""
    for round, found in dealer_errors.only_on_video(rounds):
        tally = tallies[made_by(reliefs, round.id, found.kind, found.seat, round.dealer_id)]
        if found.kind in PAYMENT_KINDS:
            tally.add_payment(round.id, round.day, found.cost_cents or 0, found.gained_by)
            continue
        # A hand that the record had checked is already in the sample.
        checked = (hand for hand in round.played_hands.all() if hand.setting_counts)
        rule = next((hand.audited_rule for hand in checked if hand.seat == found.seat), "")
        tally.add_settings(round.day, rule or found.rule, not rule, 1)


def _count_taken_back(tallies: Tallies, rounds: QuerySet[Round]) -> None:
    """A hand that was first entered as winning more than it did is an error in its favour."""
    adjusted = rounds.filter(void=False, corrected__void=False)
    first = PlayedHand.objects.filter(round=OuterRef("round"), seat=OuterRef("seat"), version=0)
    # A seat that changed only because the bank's cards did was not singled out.
    hands = PlayedHand.objects.filter(round__in=adjusted, was_dealt=True, restated=True)
    rows = hands.exclude(player="").annotate(was=Subquery(first.values("total_cents")[:1]))
    for dealer, player, round_id, seat, was, now in rows.values_list(
        _DEALER, "player", "round", "seat", "was", "total_cents"
    ):
        tally = tallies[dealer]
        if was > now and (round_id, seat) not in tally.favoured.get(player, ()):
            tally.add_favour(player, round_id, seat, was - now)
