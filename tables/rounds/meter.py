"""Recounts a progressive meter for a correction, as if the round had always stood that way.

Reversing a round's own rows is not enough: a later prize may have emptied the meter since.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from django.db.models import Max, OuterRef, Q, QuerySet, Subquery

from casino.db import locks
from casino.history.models import Link
from paigow.meters import MeterRule, Pot
from paigow.money import dollars
from paigow.record import Record
from paigow.result import Finding, Result
from paigow.settlement import settle
from payouts import ledger
from payouts.models import Account, Booking, Entry
from tables.models import Round, stored_rules
from tables.rounds import records

# The next meter row's id, then the round's link's id. A meter's rounds are all written under one
# lock, so these run in the order of booking whatever the clock said.
Order = tuple[float, float]
_POT = (Account.METER, Account.METER_RESERVE)


class Prize(NamedTuple):
    round_id: str
    seat: int
    player: str | None
    paid_cents: int
    due_cents: int  # from the meter as it would then have stood

    def finding(self, seat: int) -> Finding:
        message = (
            f"Seat {self.seat} of round {self.round_id} won {dollars(self.paid_cents)} from the "
            f"meter. After this round's correction, that prize is {dollars(self.due_cents)}."
        )
        rule = "A meter prize comes from the meter as it stands."
        cost = abs(self.paid_cents - self.due_cents)
        return Finding("meter-prize-changed", seat, message, rule, cost, about=self.round_id)


class Recount(NamedTuple):
    bet: str
    before: Pot
    after: Pot
    prizes: list[Prize]  # those whose worth the correction changes

    @property
    def change(self) -> Pot:
        return Pot(*(after - before for before, after in zip(self.before, self.after, strict=True)))


class _Contribution(NamedTuple):
    rule: MeterRule
    cents: int


class _Adjustment(NamedTuple):
    cents: int


class _Played(NamedTuple):
    """A round that did more to the meter than add to it."""

    record: Record
    rules_id: str
    # How far the meter that it paid from was from the ledger's: a paper slip's may lag behind.
    lag_cents: int

    def settled(self, bet: str, meter_cents: int) -> Result:
        stood, rules = {bet: max(meter_cents - self.lag_cents, 0)}, stored_rules(self.rules_id)
        return settle(self.record.with_meters(stood, rules), rules)


@dataclass
class _History:
    """What the ledger holds for one meter, from some round on."""

    bet: str
    opening: Pot
    bets: list[tuple[int, str, _Contribution]] = field(default_factory=list)  # by row and round
    adjustments: dict[int, _Adjustment] = field(default_factory=dict)  # by row
    stood: dict[str, int] = field(default_factory=dict)  # the ledger's meter before each round
    won: set[str] = field(default_factory=set)  # rounds first booked with a prize
    corrected: set[str] = field(default_factory=set)


class _Moment(NamedTuple):
    pot: Pot
    last_row: int  # of the whole ledger


class _Ahead(NamedTuple):
    before: Record
    after: Record
    last_row: int
    counted: Recount


_ahead: ContextVar[tuple[_Ahead, ...]] = ContextVar("counted_ahead", default=())


def recount(round: Round, before: Record, after: Record) -> list[Recount]:
    """Each meter that changes once `round` is `after` and no longer `before`."""
    rules = stored_rules(round.rules_id)
    was, now = (settle(record, rules).meters for record in (before, after))
    changed = (bet for bet in was if was[bet] != now[bet])
    return [
        _brought_up_to_date(bet, before, after) or _recount(bet, round, before, after, _now(bet))
        for bet in changed
    ]


@contextmanager
def counted_ahead(round: Round, before: Record, after: Record) -> Iterator[None]:
    """Reads the meters' history with no lock, so that `recount` need only read what came since."""
    rules = stored_rules(round.rules_id)
    was, now = (settle(record, rules).meters for record in (before, after))
    counts = []
    for bet in (bet for bet in was if was[bet] != now[bet]):
        with locks.locked_transaction():
            locks.hold_property()
            moment = _now(bet)
        counted = _recount(bet, round, before, after, moment)
        counts.append(_Ahead(before, after, moment.last_row, counted))
    outer = _ahead.set(tuple(counts))
    try:
        yield
    finally:
        _ahead.reset(outer)


def _now(bet: str) -> _Moment:
    pot = Pot(ledger.read_meter(bet) or 0, ledger.read_reserve(bet))
    return _Moment(pot, Entry.objects.aggregate(last=Max("id"))["last"] or 0)


def _brought_up_to_date(bet: str, before: Record, after: Record) -> Recount | None:
    """What was counted ahead, unless the meter has had anything but bets since."""
    for ahead in _ahead.get():
        if (ahead.counted.bet, ahead.before, ahead.after) != (bet, before, after):
            continue
        stood, pot = ahead.counted.before, ahead.counted.after
        since = _rows(bet).filter(id__gt=ahead.last_row)
        columns = ("debit", "credit", "cents", "booking__event", "booking__rules")
        for debit, credit, cents, event, rules in since.values_list(*columns):
            if (debit, event) != (Account.METER_FUNDING, Booking.Event.SETTLE):
                return None
            to_meter = cents if credit == Account.METER else 0
            stood = Pot(stood.meter_cents + to_meter, stood.reserve_cents + cents - to_meter)
            pot = stored_rules(rules).meters[bet].plus(pot, cents)
        return ahead.counted._replace(before=stood, after=pot)
    return None


def _recount(bet: str, round: Round, before: Record, after: Record, moment: _Moment) -> Recount:
    standing = moment.pot
    orders = {round.id: _order(round, bet)}
    while True:
        start = min(orders.values())
        history = _read(bet, start, standing, moment.last_row)
        others = Round.objects.filter(pk__in=(history.won | history.corrected) - orders.keys())
        orders |= {other.id: _order(other, bet) for other in others}
        # An earlier round that was corrected since then changed what this one started from.
        if min(orders.values()) == start:
            break

    played = {
        each.id: _played(each, history)
        for each in records.with_history(Round.objects.filter(pk__in=orders))
    }
    _, old = _run(history, orders, played | {round.id: played[round.id]._replace(record=before)})
    pot, new = _run(history, orders, played | {round.id: played[round.id]._replace(record=after)})
    changed = [
        prize
        for prize in new
        if prize not in old and (prize.round_id != round.id or prize.paid_cents != prize.due_cents)
    ]
    return Recount(bet, standing, pot, changed)


def _rows(bet: str) -> QuerySet[Entry]:
    rows = Entry.objects.filter(Q(debit__in=_POT) | Q(credit__in=_POT), bet=bet)
    return rows.order_by("id")


def _order(round: Round, bet: str) -> Order:
    """A round with no bet on the meter has no row of its own there."""
    link = Link.objects.get(chain=round.chain, number=round.link)
    rows = _rows(bet).filter(chain=OuterRef("chain"), link=OuterRef("number"))
    later = Link.objects.filter(pk__gte=link.pk).annotate(row=Subquery(rows.values("id")[:1]))
    row = later.exclude(row=None).order_by("id").values_list("row", flat=True).first()
    return row or inf, link.pk


def _read(bet: str, start: Order, standing: Pot, last_row: int) -> _History:
    columns = (
        "id",
        "debit",
        "credit",
        "cents",
        "booking__event",
        "booking__round_id",
        "booking__rules",
    )
    later = (
        _rows(bet).filter(id__range=(start[0], last_row))
        if start[0] < inf
        else Entry.objects.none()
    )
    rows = list(later.values_list(*columns))
    moves, reserved = (
        [cents * ((credit == account) - (debit == account)) for _, debit, credit, cents, *_ in rows]
        for account in _POT
    )
    running = standing.meter_cents - sum(moves)
    # The meter's first seed. An adjustment may also have left it at zero.
    if rows and not running and rows[0][columns.index("booking__event")] == Booking.Event.SEED:
        running, rows, moves = moves[0], rows[1:], moves[1:]
    history = _History(bet, Pot(running, standing.reserve_cents - sum(reserved)))
    for (row, debit, credit, cents, event, round_id, rules), moved in zip(rows, moves, strict=True):
        history.stood.setdefault(round_id, running)
        running += moved
        if event in (Booking.Event.REVERSAL, Booking.Event.CORRECTION):
            history.corrected.add(round_id)
        elif event == Booking.Event.ADJUST:
            history.adjustments[row] = _Adjustment(moved)
        elif debit == Account.METER_FUNDING:
            history.bets.append(
                (row, round_id, _Contribution(stored_rules(rules).meters[bet], cents))
            )
        elif credit == Account.TRAY:
            history.won.add(round_id)
    return history


def _played(round: Round, history: _History) -> _Played:
    record = records.full_record(round).corrected()
    lag = 0
    if round.id in history.won:
        meter = settle(record, stored_rules(round.rules_id)).meters[history.bet]
        lag = history.stood[round.id] - meter.before_cents
    return _Played(record, round.rules_id, lag)


def _run(
    history: _History, orders: dict[str, Order], played: dict[str, _Played]
) -> tuple[Pot, list[Prize]]:
    """Runs the meter forward, with each round as it is in `played`."""
    events: dict[Order, _Contribution | _Adjustment | _Played] = {
        orders[key]: each for key, each in played.items()
    }
    events |= {(row, inf): given for row, key, given in history.bets if key not in played}
    events |= {(row, inf): change for row, change in history.adjustments.items()}
    bet, pot, prizes = history.bet, history.opening, []
    for _, event in sorted(events.items(), key=lambda item: item[0]):
        if isinstance(event, _Contribution):
            pot = event.rule.plus(pot, event.cents)
            continue
        if isinstance(event, _Adjustment):
            pot = pot._replace(meter_cents=max(pot.meter_cents + event.cents, 0))
            continue
        paid = _winnings(bet, settle(event.record, stored_rules(event.rules_id)))
        result = event.settled(bet, pot.meter_cents)
        due = _winnings(bet, result)
        prizes += [
            Prize(event.record.id, hand.seat, hand.player, paid[hand.seat], due[hand.seat])
            for hand in event.record.hands
            if paid[hand.seat] or due[hand.seat]
        ]
        pot = result.meters[bet].leaves(pot)
    return pot, prizes


def _winnings(bet: str, result: Result) -> Counter[int]:
    """What each seat takes off the meter."""
    return Counter(
        {hand.seat: hand.side[bet].from_meter_cents for hand in result.hands if bet in hand.side}
    )
