"""Counts what each dealer did in a set of rounds, in a fixed number of queries.

A corrected round counts as it now stands, but a correction never takes back a dealer's error.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from statistics import quantiles
from typing import Final, NamedTuple, TypeAlias

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery

from paigow.audit import PAYMENT_KINDS
from paigow.cards import JOKER, NAMES
from paigow.deal import HOUSE
from pit import versions, video
from pit.versions import Version
from tables.models import Finding, Hand, Round, stored_rules

# A longer gap between two rounds is a break or an empty table, not slow dealing.
LONGEST_ROUND: Final = timedelta(minutes=10)
# The errors that fall on one seat. A mis-set bank is not among them: it helps every seat, and its
# finding names the largest bet, so an honest dealer would seem to favour high rollers.
STEERABLE: Final = PAYMENT_KINDS | {"outcome", video.KIND}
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
Corrected: TypeAlias = dict[str, list[Version]]  # by round


class _Error(NamedTuple):
    dealer: str
    round: str
    day: date
    kind: str
    seat: int
    link: int
    gained_by: int | None
    cents: int
    player: str | None  # who gained


def quartiles(seconds: list[float]) -> list[float] | None:
    return quantiles(seconds) if len(seconds) >= 10 else None


def count(rounds: QuerySet[Round]) -> Tallies:
    """By the username of the dealer who settled each round."""
    tallies: Tallies = defaultdict(Tally)
    corrected = versions.of_corrected(rounds)
    digests = _count_rounds(tallies, rounds, corrected)
    # The database counts the hands that stand as they were booked.
    as_booked = rounds.filter(void=False).exclude(pk__in=corrected)
    hands = Hand.objects.filter(round__in=as_booked)
    _count_settings(tallies, hands)
    _count_players(tallies, hands)
    one_deck = [digest for digest in digests if stored_rules(digest).cards == 7]
    _count_jokers(tallies, as_booked.filter(rules__in=one_deck))
    for history in corrected.values():
        _count_corrected_hands(tallies, history, one_deck)
    _count_errors(tallies, rounds, corrected)
    for history in corrected.values():
        _count_taken_back(tallies, history)
    return dict(tallies)


def _count_rounds(tallies: Tallies, rounds: QuerySet[Round], corrected: Corrected) -> set[str]:
    """Returns the rule sets that they were played by."""
    digests: set[str] = set()
    last: dict[str, tuple[str, datetime]] = {}
    voidings = Finding.objects.filter(round__in=rounds, kind="void")
    voided_after_cards = set(voidings.values_list("round", flat=True))
    rows = rounds.order_by("at").values_list(
        "id", "dealer__username", "table", "at", "day", "void", "dice", "rules"
    )
    for round_id, dealer, table, at, day, void, dice, digest in rows.iterator():
        tally = tallies[dealer]
        dealer_before, at_before = last.get(table, (None, at))
        if dealer_before == dealer and not void and timedelta() < at - at_before <= LONGEST_ROUND:
            tally.gaps[day].append((at - at_before).total_seconds())
        last[table] = dealer, at
        if round_id in corrected:
            standing = corrected[round_id][-1].record
            void, dice = bool(standing.void), sum(standing.dice or ())
            tally.corrected += 1
        tally.rounds += 1
        tally.voids += void or round_id in voided_after_cards
        tally.days.add(day)
        digests.add(digest)
        if dice and dice >= 3 and stored_rules(digest).dice == "dice":
            tally.dice[dice] += 1
    return digests


def _count_settings(tallies: Tallies, hands: QuerySet[Hand]) -> None:
    rows = hands.exclude(audited_rule="").values_list(_DEALER, "round__day", "audited_rule")
    counted = rows.annotate(checked=Count("*"), missed=Count("pk", filter=Q(mis_set=True)))
    for dealer, day, rule, checked, missed in counted:
        tallies[dealer].add_settings(day, rule, checked, missed)


def _count_players(tallies: Tallies, hands: QuerySet[Hand]) -> None:
    rows = hands.exclude(seat=HOUSE).values_list(_DEALER, "player")
    for dealer, player, number in rows.annotate(number=Count("*")):
        tallies[dealer].add_hands(player, number)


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


def _count_corrected_hands(tallies: Tallies, history: list[Version], one_deck: list[str]) -> None:
    """The three counts above, for a round whose rows are out of date."""
    if not (played := _last_played(history)):
        return
    record, hands = played.record, played.hands
    tally = tallies[str(record.dealer)]
    mis_set = {hand.seat: hand for each in history for hand in each.hands if hand.mis_set}
    for hand in ({hand.seat: hand for hand in hands} | mis_set).values():
        if hand.audited_rule and record.day:
            tally.add_settings(record.day, hand.audited_rule, 1, hand.mis_set)
    surrendered = any(hand.declared == "surrender" for hand in record.hands)
    for hand in hands:
        if hand.seat != HOUSE:
            tally.add_hands(hand.player, 1)
        if record.rules_hash in one_deck:
            tally.sampled[hand.is_bank] += hand.unbiased
            tally.jokers[hand.is_bank] += hand.unbiased and NAMES[JOKER] in hand.cards
            tally.unseen += surrendered and not hand.cards


def _count_errors(tallies: Tallies, rounds: QuerySet[Round], corrected: Corrected) -> None:
    for error in _errors(rounds):
        tally, seat, player = tallies[error.dealer], error.gained_by, error.player
        if error.kind in PAYMENT_KINDS:
            over = seat != HOUSE
            tally.mispaid_rounds.add(error.round)
            (tally.overpaid_cents if over else tally.underpaid_cents).append(error.cents)
            tally.mispaid_cents_on[error.day] += error.cents if over else -error.cents
        if played := _last_played(corrected.get(error.round, [])):
            player = next((hand.player for hand in played.hands if hand.seat == seat), None)
        if seat and player:
            tally.add_favour(player, error.round, seat, error.cents)


def _errors(rounds: QuerySet[Round]) -> list[_Error]:
    """A correction that restates an error finds it again. It counts once, at its costliest."""
    gainer = Hand.objects.filter(round=OuterRef("round"), seat=OuterRef("gained_by"))
    found = Finding.objects.filter(round__in=rounds, kind__in=STEERABLE, cost_cents__gt=0)
    rows = found.annotate(player=Subquery(gainer.values("player")[:1])).values_list(
        _DEALER, "round", "round__day", "kind", "seat", "link", "gained_by", "cost_cents", "player"
    )
    by_link: dict[tuple[str, str, int], dict[int, list[_Error]]] = defaultdict(dict)
    for error in map(_Error._make, rows):
        by_link[error.round, error.kind, error.seat].setdefault(error.link, []).append(error)
    return [
        error
        for statements in by_link.values()
        for error in max(statements.values(), key=lambda errors: sum(e.cents for e in errors))
    ]


def _count_taken_back(tallies: Tallies, history: list[Version]) -> None:
    """A hand that was first entered as winning more than it did is an error in its favour."""
    first, last = history[0], history[-1]
    if first.record.void or last.record.void:
        return
    tally = tallies[str(first.record.dealer)]
    entered = {hand.seat: hand for hand in first.record.hands}
    for hand in last.record.hands:
        # A seat that changed only because the bank's cards did was not singled out.
        if not hand.player or entered.get(hand.seat, hand) == hand:
            continue
        over = first.result.hand(hand.seat).total_cents - last.result.hand(hand.seat).total_cents
        if over > 0 and (first.record.id, hand.seat) not in tally.favoured.get(hand.player, ()):
            tally.add_favour(hand.player, first.record.id, hand.seat, over)


def _last_played(history: list[Version]) -> Version | None:
    """A round that was voided afterwards was still dealt."""
    return next((version for version in reversed(history) if not version.record.void), None)
