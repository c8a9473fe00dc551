"""Settles each round again, and compares every stored copy of its money. It needs no key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import attrgetter
from typing import Any, Final
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet, prefetch_related_objects

from casino.history.models import Link, Sealed
from integrity import comparing
from integrity.unreadable import UNREADABLE
from integrity.verify import derived, windows
from integrity.verify.derived import Rows, alike
from integrity.verify.report import MAX_LISTED, Verification
from integrity.verify.scope import Scope
from integrity.verify.windows import Window
from paigow.record import Record, read_record
from paigow.result import Result
from paigow.settlement import settle
from payouts import postings
from payouts.ledger import Posting
from payouts.models import Booking, Entry, TaxFlag
from tables.models import Correction, Finding, Hand, Payment, Round, stored_rules
from tables.rounds import derived_rows, records
from tables.rounds.records import Version

Event = Booking.Event

_EVENTS: Final[tuple[str, ...]] = (Event.SETTLE, Event.PAY, Event.REVERSAL, Event.CORRECTION)
_ENTRY: Final = attrgetter("debit", "credit", "cents", "seat", "bet")
_FLAG: Final = attrgetter("seat", "player", "bet", "stake_cents", "win_cents")
_HAND: Final = attrgetter(
    "seat", "is_bank", "player", "wager_cents", "total_cents", "cards", "mis_set"
)
_SETTLED_TOGETHER: Final = 50
_NO_ID: Final = UUID(int=0)


@dataclass
class BookingRows:
    """What one booking holds, in a form that can be compared and reversed."""

    event: str
    figures: dict[str, int]
    entries: Rows = field(default_factory=list)
    tax_flags: Rows = field(default_factory=list)


@dataclass
class RoundRows:
    """The rows that follow from one round."""

    payment: Payment | None = None
    hands: Rows = field(default_factory=list)
    findings: list[tuple[int, str, int]] = field(default_factory=list)  # link, kind and seat
    bookings: list[BookingRows] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    filed: set[tuple[str, ...]] = field(default_factory=set)
    for_reading: derived.Stored = field(default_factory=lambda: defaultdict(list))


def check(report: Verification, window: Window) -> None:
    """Checks the rounds that were settled in these links, with all that happened to them since."""
    links = {link.number: link for link in window.links}
    rounds = [round for round in window.of(Round) if round.link in links]
    try:
        stored = _gather(window, rounds)
    except UNREADABLE as error:
        if len(links) == 1:
            report.add_at(window.links[0], f"its round cannot be read: {error}")
        else:
            for link in window.links:
                check(report, Window([link], {link.number: window.rows.get(link.number, [])}))
        return
    for link in window.links:
        _check_kept_together(report, link, window.rows.get(link.number, []))
    for round, first in _settled_ahead(rounds):
        report.rounds += 1
        try:
            faults = list(_faults(round, first or _settled([round])[0], stored[round.id]))
        except UNREADABLE as error:
            faults = [f"it can no longer be settled: {error}"]
        for fault in faults:
            report.add_at(links[round.link], fault, f"round {round.id}")


def check_earlier(report: Verification, scope: Scope) -> None:
    """Checks the rounds from before `scope` that have since been paid, corrected or flagged."""
    for name in scope.after or ():
        changed = {
            round_id
            for model in (Payment, Correction, Finding, Booking)
            for round_id in _round_ids(scope.of_chain(QuerySet[Any, Any](model), name))
        }
        # Asked for by id, or the database may choose to walk every round.
        changed -= set(scope.of_chain(Round.objects.all(), name).values_list("pk", flat=True))
        rounds = Round.objects.only("chain", "link").in_bulk(changed)
        places = {(round.chain, round.link) for round in rounds.values()}
        for chain, number in sorted(places):
            for link in Link.objects.filter(chain=chain, number=number):
                check(report, windows.read(report, [link], (Round, Hand, Booking, Entry, TaxFlag)))


def _round_ids(rows: QuerySet[Any]) -> Iterable[str]:
    return rows.order_by().values_list("round_id", flat=True)


def check_none_is_lost(report: Verification, scope: Scope) -> None:
    settled = Booking.objects.filter(event__in=_EVENTS).order_by("round_id")
    for lost in scope.rows(settled.filter(~Exists(Round.objects.filter(pk=OuterRef("round_id"))))):
        for round_id in lost.values_list("round_id", flat=True).distinct()[:MAX_LISTED]:
            report.add(f"round {round_id}", "it is in the ledger, but gone", round_id=str(round_id))


def _check_kept_together(report: Verification, link: Link, rows: list[Sealed]) -> None:
    """Hands are sealed with their round, and ledger rows with their booking: `_gather` needs it."""
    owners = {row.id for row in rows if isinstance(row, (Round, Booking))}
    for row in rows:
        if isinstance(row, Hand) and row.round_id not in owners:
            report.add_at(link, "a hand is sealed apart from its round", f"round {row.round_id}")
        elif isinstance(row, (Entry, TaxFlag)) and row.booking_id not in owners:
            report.add_at(link, "a ledger row is sealed apart from its booking")


def _gather(window: Window, rounds: list[Round]) -> dict[str, RoundRows]:
    """Most of a round's rows are in its window. Only those outside it are read again."""
    stored: dict[str, RoundRows] = defaultdict(RoundRows)
    ids = [round.id for round in rounds]
    paid = {payment.round_id: payment for payment in window.of(Payment)}
    paid |= Payment.objects.in_bulk(set(ids) - paid.keys())
    for round in rounds:
        stored[round.id].payment = paid.get(round.id)
    for correction in Correction.objects.filter(round__in=ids):
        stored[correction.round_id].corrections.append(correction)
    # Only these need their whole record, which asks each round for its corrections.
    changed = [round for round in rounds if round.id in paid and paid[round.id].changes]
    for round in changed:
        round.payment = paid[round.id]
    prefetch_related_objects(changed, "corrections")
    for round_id, rows in derived.stored_for(ids).items():
        stored[round_id].for_reading = rows
    for hand in window.of(Hand):
        stored[hand.round_id].hands.append(_HAND(hand))
    findings = Finding.objects.filter(round__in=ids).values_list("round", "link", "kind", "seat")
    for round_id, link, kind, seat in findings:
        stored[round_id].findings.append((link, kind, seat))

    first, last = window.links[0], window.links[-1]
    every = Booking.objects.filter(round_id__in=ids)
    outside = list(every.exclude(chain=first.chain, link__range=(first.number, last.number)))
    bookings = [one for one in window.of(Booking) + outside if one.event in _EVENTS]
    by_id: dict[UUID, BookingRows] = {}
    for one in sorted(bookings, key=lambda one: (one.link, _EVENTS.index(one.event))):
        by_id[one.id] = BookingRows(one.event, one.figures)
        stored[one.round_id].bookings.append(by_id[one.id])
        stored[one.round_id].filed.add((one.table, one.dealer, one.game, one.rules))
    for entry in (*window.of(Entry), *Entry.objects.filter(booking__in=outside)):
        if booked := by_id.get(entry.booking_id):
            booked.entries.append(_ENTRY(entry))
    for flag in (*window.of(TaxFlag), *TaxFlag.objects.filter(booking__in=outside)):
        if booked := by_id.get(flag.booking_id):
            booked.tax_flags.append(_FLAG(flag))
    return stored


def _settled_ahead(rounds: list[Round]) -> Iterator[tuple[Round, Version | None]]:
    """Several at a time, which is quicker: each stage's code stays in the processor's cache."""
    for start in range(0, len(rounds), _SETTLED_TOGETHER):
        some = rounds[start : start + _SETTLED_TOGETHER]
        versions: list[Version] = []
        with suppress(*UNREADABLE):  # each is then tried by itself
            versions = _settled(some)
        yield from zip_longest(some, versions)


def _settled(rounds: list[Round]) -> list[Version]:
    read = [(stored_rules(round.rules_id), read_record(round.record)) for round in rounds]
    return [Version(record, settle(record, rules)) for rules, record in read]


def _faults(round: Round, first: Version, stored: RoundRows) -> Iterator[str]:
    rules, (record, result) = stored_rules(round.rules_id), first
    yield from _check_copies(round, record, result, stored)
    due = [_booked(Event.SETTLE, record, result)]
    found, links = comparing.findings_of(result), {round.link}

    payment, corrections = stored.payment, stored.corrections
    changes = set(payment.changes) if payment else set()
    if corrections or changes:
        record = records.full_record(round)
    # A tablet's "paid as shown" adds only a step, which cannot change the result.
    if changes - {"steps"}:
        result = settle(record.as_of(0), rules)
    if payment:
        due.append(_booked(Event.PAY, record, result))
        found |= comparing.findings_of(result)
        links.add(payment.link)
    standing, versions = list(due), [Version(record.as_of(0), result)]
    for count, correction in enumerate(corrections, 1):
        after = record.as_of(count)
        result = settle(after, rules)
        versions.append(Version(after, result))
        for difference in comparing.differences(correction.result, records.amounts(result)):
            yield f"in correction {count}, {difference}"
        due += [_reversal(standing), _booked(Event.CORRECTION, after, result)]
        standing = due[-1:]
        found |= set() if after.void else comparing.findings_of(result)
        links.add(correction.link)

    yield from _check_ledger(stored.bookings, due)
    yield from derived.faults(stored.for_reading, versions, paid=payment is not None)
    kept = {(kind, seat) for link, kind, seat in stored.findings if link in links}
    for kind, seat in sorted(found - kept):
        yield f"its {kind} finding at seat {seat} is gone"
    for kind, seat in sorted(kept - found):
        if kind in comparing.FOUND_BY_SETTLING:
            yield f"it has a {kind} finding at seat {seat} that its record does not give"


def _check_copies(round: Round, record: Record, result: Result, stored: RoundRows) -> Iterator[str]:
    yield from comparing.differences(round.result, records.amounts(result))
    copies = {
        "id": (round.id, record.id),
        "table": (round.table_id, record.table),
        "dealer": (round.dealer_id, record.dealer),
        "time": (round.at.timestamp(), record.at and record.at.timestamp()),
        "gaming day": (round.day, record.day),
        "rule set": (round.rules_id, record.rules_hash),
        "game": (round.game, record.game),
        "banker": (round.banker, record.bank.seat),
        "dice total": (round.dice, sum(record.dice) if record.dice else None),
        "void": (round.void, bool(record.void)),
        "total wagered": (round.wagered_cents, sum(hand.wagered_cents for hand in record.hands)),
        "house result": (round.house_cents, result.house_cents),
    }
    for name, (column, recorded) in copies.items():
        if column != recorded:
            yield f"its {name} does not match its record"
    if stored.hands and not alike(
        stored.hands, list(map(_HAND, derived_rows.hands(record, result)))
    ):
        yield "its sealed hands do not match its record"
    if stored.filed - {(round.table_id, round.dealer_id, round.game, round.rules_id)}:
        yield "the ledger files it under another table, dealer or game"


def _check_ledger(stored: list[BookingRows], due: list[BookingRows]) -> Iterator[str]:
    if [one.event for one in stored] != [one.event for one in due]:
        has, needs = (", ".join(one.event for one in side) or "nothing" for side in (stored, due))
        yield f"the ledger holds {has} for it, and should hold {needs}"
        return
    for kept, worked in zip(stored, due, strict=True):
        for name, agree in (
            ("rows", alike(kept.entries, worked.entries)),
            ("tax flags", alike(kept.tax_flags, worked.tax_flags)),
            ("counts", kept.figures == worked.figures),
        ):
            if not agree:
                yield f"the ledger's {name} for its {kept.event} are not what its record gives"


def _booked(event: Booking.Event, record: Record, result: Result) -> BookingRows:
    posting = Posting(Booking(id=_NO_ID))
    if event != Event.PAY:
        postings.enter_due(posting, record, result)
    if event != Event.SETTLE:
        postings.enter_payment_errors(posting, record, result)
    figures = posting.booking.figures
    if event != Event.CORRECTION:
        figures["unconfirmed"] = 1 if event == Event.SETTLE else -1
    entries, flags = map(_ENTRY, posting.entries), map(_FLAG, posting.tax_flags)
    return BookingRows(event, figures, list(entries), list(flags))


def _reversal(standing: list[BookingRows]) -> BookingRows:
    """Worked out from the record, where `postings.enter_reversal` would trust the stored rows."""
    reversal = BookingRows(Event.REVERSAL, {})
    figures: Counter[str] = Counter()
    for booked in standing:
        figures.subtract(booked.figures)
        for debit, credit, *rest in booked.entries:
            reversal.entries.append((credit, debit, *rest))
        for *rest, stake, win in booked.tax_flags:
            reversal.tax_flags.append((*rest, -stake, -win))
    reversal.figures = {name: value for name, value in figures.items() if value}
    return reversal
