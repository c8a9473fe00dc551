"""Counts what each dealer did in a set of rounds, in a fixed number of queries.

A corrected round counts as it now stands, but a correction never takes back a dealer's error.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from statistics import quantiles
from typing import Final, TypeAlias

from django.db.models import Count, Q, QuerySet

from paigow.audit import PAYMENT_KINDS
from paigow.cards import JOKER, NAMES
from paigow.deal import HOUSE
from pit import dealer_errors, versions
from pit.dealer_errors import DealerError, Reliefs, made_by
from pit.versions import Version
from tables.live import step_authors
from tables.models import Finding, Hand, Round, stored_rules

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
Corrected: TypeAlias = dict[str, list[Version]]  # by round


def quartiles(seconds: list[float]) -> list[float] | None:
    return quantiles(seconds) if len(seconds) >= 10 else None


def count(rounds: QuerySet[Round]) -> Tallies:
    """By the username of the dealer who settled each round, or who made an error before that."""
    tallies: Tallies = defaultdict(Tally)
    corrected, reliefs = versions.of_corrected(rounds), step_authors.across_reliefs(rounds)
    digests = _count_rounds(tallies, rounds, corrected)
    # The database counts the hands that stand as they were booked.
    as_booked = rounds.filter(void=False).exclude(pk__in=corrected)
    hands = Hand.objects.filter(round__in=as_booked)
    _count_settings(tallies, hands, reliefs)
    _count_players(tallies, hands)
    one_deck = [digest for digest in digests if stored_rules(digest).cards == 7]
    _count_jokers(tallies, as_booked.filter(rules__in=one_deck))
    for history in corrected.values():
        _count_corrected_hands(tallies, history, one_deck, reliefs)
    for error in dealer_errors.steerable(rounds, reliefs):
        _count_error(tallies, error, corrected)
    _count_seen_on_video(tallies, rounds, reliefs)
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


def _count_settings(tallies: Tallies, hands: QuerySet[Hand], reliefs: Reliefs) -> None:
    audited, columns = hands.exclude(audited_rule=""), (_DEALER, "round__day", "audited_rule")
    relieved = audited.filter(round__in=reliefs).values_list(*columns, "round", "seat", "mis_set")
    for dealer, day, rule, round_id, seat, mis_set in relieved:
        setter = made_by(reliefs, round_id, "house-way", seat, dealer)
        tallies[setter].add_settings(day, rule, 1, mis_set)
    rows = audited.exclude(round__in=reliefs).values_list(*columns)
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


def _count_corrected_hands(
    tallies: Tallies, history: list[Version], one_deck: list[str], reliefs: Reliefs
) -> None:
    """The three counts above, for a round whose rows are out of date."""
    if not (played := _last_played(history)):
        return
    record, hands = played.record, played.hands
    tally = tallies[str(record.dealer)]
    mis_set = {hand.seat: hand for each in history for hand in each.hands if hand.mis_set}
    for hand in ({hand.seat: hand for hand in hands} | mis_set).values():
        if hand.audited_rule and record.day:
            setter = made_by(reliefs, record.id, "house-way", hand.seat, str(record.dealer))
            tallies[setter].add_settings(record.day, hand.audited_rule, 1, hand.mis_set)
    surrendered = any(hand.declared == "surrender" for hand in record.hands)
    for hand in hands:
        if hand.seat != HOUSE:
            tally.add_hands(hand.player, 1)
        if record.rules_hash in one_deck:
            tally.sampled[hand.is_bank] += hand.unbiased
            tally.jokers[hand.is_bank] += hand.unbiased and NAMES[JOKER] in hand.cards
            tally.unseen += surrendered and not hand.cards


def _count_error(tallies: Tallies, error: DealerError, corrected: Corrected) -> None:
    tally, seat, player = tallies[error.dealer], error.gained_by, error.player
    if error.kind in PAYMENT_KINDS:
        tally.add_payment(error.round, error.day, error.cents, seat)
    if played := _last_played(corrected.get(error.round, [])):
        player = next((hand.player for hand in played.hands if hand.seat == seat), None)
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
        rule = next(
            (hand.audited_rule for hand in round.hands.all() if hand.seat == found.seat), ""
        )
        tally.add_settings(round.day, rule or found.rule, not rule, 1)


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
