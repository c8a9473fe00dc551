"""Decides whether a file's record is a new round, a booked one, or a booked one's payment."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum, auto
from functools import cache, partial

from django.utils import timezone

from casino.models import House, Role, Staff
from casino.spreadsheet.names import spelt_as, table_among
from paigow.documents import Json
from paigow.errors import BadInput, Conflict, quote
from paigow.felt import endings
from paigow.piles import with_moved
from paigow.record import Record, read_record
from paigow.rules import RuleSet
from paigow.settlement import settle
from paigow.table_limits import to_record
from payouts import days
from tables.imports import look_ahead
from tables.imports.spool import Stored
from tables.live import limits, play, whole_rounds
from tables.live.past_rules import PastRules
from tables.models import Round, Step, Table
from tables.rounds import booking, round_ids, same_round
from tables.rounds.records import full_record

# An irregularity's reason, for a slip that is right where the tablet's bets or dealer were not.
DIFFERS = "differs-from-tablet"


class Action(Enum):
    BOOK = auto()
    SKIP = auto()
    CONFIRM = auto()  # the round is booked, and this is the first word of its payment
    REPAY = auto()  # the tablet says "paid as shown", and the slip says what really moved


@dataclass(frozen=True)
class Incoming:
    action: Action
    record: Record
    rules: RuleSet
    table_rules: RuleSet | None  # those of its table at the time; None for a new table


class Examiner:
    """Holds what is the same for every record of one file."""

    def __init__(self) -> None:
        self.tables = set(Table.objects.values_list("code", flat=True))
        self.roles = dict(Staff.objects.values_list("username", "role"))
        self._table, self._dealer = table_among(self.tables), spelt_as(self.roles)
        self.house = House.get()
        self.open_day = cache(partial(days.open_day, house=self.house))
        self._past = PastRules()
        self._limits = limits.WholeRounds()
        self._unknown: set[str] = set()

    def look_ahead(self, records: list[Json]) -> None:
        """Learns which of the next records are new to the books, to spare `examine` asking."""
        ids = [(str(data.get("id"))[:64], str(data.get("table"))) for data in records]
        known = look_ahead.known_keys(ids, self.tables) if ids else set()
        self._unknown = {id for id, _ in ids if round_ids.key(id) not in known}

    def day_of(self, record: Record) -> date:
        return self.open_day(booking.own_day(record, self.house))

    def read_rules_back_to(self, table: str, day: date) -> None:
        self._past.at(table, datetime.combine(day - timedelta(days=1), time(), UTC))

    def examine(self, data: Json) -> Incoming:
        record, rules = _read(data)
        table, dealer, at = booking.table_dealer_and_time(record)
        # An export spells everything exactly, and may hold ids that are merely alike.
        is_typed = record.engine is None
        if is_typed:
            table, dealer = self._table(table), self._dealer(dealer)
            record = record.model_copy(update={"table": table, "dealer": dealer})
        then = self._past.at(table, at)
        # An export says what its rounds were judged by. Any other file gets the pit's limits.
        if is_typed and (set_by_pit := self._limits.of(record, table, at, rules)):
            record = record.model_copy(update={"limits": set_by_pit})
        may_be_known = record.id not in self._unknown
        if may_be_known and (round := round_ids.find(record.id, table)):
            if is_typed and round.source == Round.Source.TABLET:
                record = _with_prizes_as_paid(record, rules, round)
            found = same_round.compare(record, rules, round)
            if is_typed or round.id == record.id or found.is_same:
                known = record.model_copy(update={"id": round.id})
                return Incoming(
                    _for_known(record, round, full_record(round), found), known, rules, then
                )
        elif may_be_known and (steps := whole_rounds.tablet_steps(record.id)):
            record = whole_rounds.claim_id(record, steps)
            if (felt := play.felt_after(steps)).is_over:
                _check_awaited(record, steps)
                then = play.rules_dealt_by(steps)
                record = record.model_copy(update={"limits": to_record(felt.limits, felt.rules)})
        if is_typed:
            self._check_deals(dealer)
        return Incoming(Action.BOOK, record, rules, then)

    def after_its_twin(self, incoming: Incoming, twin: Stored) -> Incoming:
        """What a record is once `twin`, earlier in its file and with an id like it, is booked."""
        record, (first, rules) = incoming.record, _read(twin.data)
        _, dealer, at = booking.table_dealer_and_time(first)
        first = first.model_copy(update={"id": twin.round_id, "table": twin.table})
        round = Round(
            id=twin.round_id,
            table_id=twin.table,
            dealer_id=self._dealer(dealer) if first.engine is None else dealer,
            rules_id=rules.digest,
            at=at,
            source=Round.Source.IMPORT,
        )
        found = same_round.compare_with(record, incoming.rules, round, first, rules)
        if record.engine is not None and record.id != round.id and not found.is_same:
            return incoming
        try:
            action = _for_known(record, round, first, found)
        except Conflict as error:
            raise Conflict(error.code, f"{error} (see {twin.place} of this file)") from None
        return replace(incoming, action=action, record=record.model_copy(update={"id": round.id}))

    def _check_deals(self, username: str) -> None:
        """Someone who has been promoted since may still have slips to come."""
        role = self.roles.get(username, Role.DEALER)
        if role in (Role.DEALER, Role.PIT):
            return
        if not Round.objects.filter(dealer__username=username).exists():
            raise BadInput(
                "not-a-dealer", f"dealer: {quote(username)} is not a dealer: their role is {role}"
            )


def _read(data: Json) -> tuple[Record, RuleSet]:
    record = read_record(data)
    _, _, at = booking.table_dealer_and_time(record)
    at = whole_rounds.aware(at)
    if at > timezone.now() + same_round.WATCH_SLACK:
        raise BadInput("time-in-future", f"at: {at:%Y-%m-%d %H:%M} is in the future")
    fixes = tuple(
        fix.model_copy(update={"at": whole_rounds.aware(fix.at)}) for fix in record.corrections
    )
    # Two days either way allow for another property's clock, and for a day that closed early.
    first, last = at.date() - timedelta(days=2), timezone.localdate() + timedelta(days=2)
    for day in (record.day, *(fix.day for fix in fixes)):
        if day and not first <= day <= last:
            raise BadInput(
                "day-out-of-range", f"day: {day} is before the round was played, or in the future"
            )
    if any(fix.approved_by in (fix.asked_by, record.dealer) for fix in fixes):
        raise BadInput(
            "same-person-twice",
            "corrections: nobody approves their own entry, or a round that they dealt",
        )
    if record.unconfirmed and fixes:
        raise BadInput(
            "payment-unconfirmed",
            "unconfirmed: a round is corrected only once its payment is confirmed",
        )
    rules = record.resolve_rules()
    if record.rules_hash not in (None, rules.digest):
        raise BadInput(
            "rules-hash-differs", "rules_hash: is not the hash of the rules that the record gives"
        )
    return record.model_copy(update={"at": at, "corrections": fixes}), rules


def _with_prizes_as_paid(slip: Record, rules: RuleSet, round: Round) -> Record:
    """A Settle that waited out an outage is booked at the meter as it stood when it arrived.

    The dealer paid from the meter on the slip, so that says what moved, not which round it was.
    """
    paid_on_tablet = Step.objects.filter(table=round.table_id, round_id=round.id, kind="pay")
    if slip.meter_cents in (None, read_record(round.record).meter_cents) or paid_on_tablet.exists():
        return slip
    result, hands = settle(slip, rules), []
    for hand in slip.hands:
        bets = result.hand(hand.seat).side
        prizes = {name: bet.net_cents for name, bet in bets.items() if bet.from_meter_cents}
        hands.append(hand.model_copy(update={"side_paid_cents": prizes | hand.side_paid_cents}))
    return slip.model_copy(update={"meter_cents": None, "hands": tuple(hands)})


def _for_known(
    record: Record, round: Round, stored: Record, found: same_round.Comparison
) -> Action:
    if found.play:
        raise found.conflict(record.id, round)
    signed = [
        [fix.model_copy(update={"day": None}) for fix in r.corrections] for r in (record, stored)
    ]
    if signed[0] != signed[1][: len(signed[0])]:
        raise Conflict(
            "corrections-differ",
            f"round {round.id} is already booked, without this file's corrections",
        )
    if record.unconfirmed:
        return Action.SKIP
    if stored.unconfirmed:
        return Action.CONFIRM
    if found.is_same:
        return Action.SKIP
    as_shown = stored == stored.paid_as_due() and not stored.corrections
    if round.source == Round.Source.TABLET and as_shown:
        return Action.REPAY
    raise found.conflict(record.id, round)


def with_payment(stored: Record, slip: Record) -> Record:
    """The books' record of a round, with what its slip says moved."""
    written = {pile.seat: pile for pile in slip.piles}
    bank, *hands = (with_moved(pile, written[pile.seat]) for pile in stored.piles)
    return stored.model_copy(update={"bank": bank, "hands": tuple(hands)})


def _check_awaited(record: Record, steps: list[Step]) -> None:
    """A round that was left to paper must be the one that the tablet had begun."""
    felt = play.felt_after(steps)
    found = list(same_round.on_tablet(record, steps))
    if felt.hands and not record.void:
        begun = endings.record_of(felt)
        # The dragon hand is taken after the dice, so the tablet may never have heard of it.
        hands = tuple(h for h in record.hands if h.dragon_of is None or h.seat in felt.hands)
        found += same_round.bets(record.model_copy(update={"hands": hands}), begun)
        found += same_round.dice(record, begun) if begun.dice else ()
    if found and not any(event.reason == DIFFERS for event in record.irregularities):
        raise Conflict(
            "slip-differs-from-tablet",
            f"round {record.id} is not as the tablet had it. The slip has "
            f"{same_round.listed(found)}. If the slip is right, say why under 'reason'",
        )
