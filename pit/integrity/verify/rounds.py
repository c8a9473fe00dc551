"""Settles each round again, and compares every stored copy of its money. It needs no key."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Final

from django.db.models import Exists, OuterRef

from paigow.errors import BadInput
from paigow.record import Record, read_record
from paigow.result import Result
from paigow.settlement import settle
from payouts import postings
from payouts.ledger import Posting
from payouts.models import Booking, Entry, Link, TaxFlag
from pit.integrity import comparing
from pit.integrity.verify.report import MAX_LISTED, UNREADABLE, Report
from tables import records
from tables.models import Finding, Hand, Payment, Round, stored_rules

Event = Booking.Event

_EVENTS: Final = (Event.SETTLE, Event.PAY, Event.REVERSAL, Event.CORRECTION)
_ENTRY: Final = ("debit", "credit", "cents", "seat", "bet")
_FLAG: Final = ("seat", "player", "bet", "stake_cents", "win_cents")
_HAND: Final = ("seat", "is_bank", "player", "wager_cents", "total_cents", "cards", "mis_set")

Rows = Counter[tuple[Any, ...]]


@dataclass
class Booked:
    """What one booking holds, in a form that can be compared and reversed."""

    event: str
    figures: dict[str, int]
    entries: Rows = field(default_factory=Counter)
    tax_flags: Rows = field(default_factory=Counter)


@dataclass
class Stored:
    """The rows that follow from one round."""

    hands: Rows = field(default_factory=Counter)
    findings: list[tuple[int, str, int]] = field(default_factory=list)  # link, kind and seat
    bookings: list[Booked] = field(default_factory=list)
    filed: set[tuple[str, ...]] = field(default_factory=set)


def check(report: Report, links: list[Link]) -> None:
    """Checks the rounds that were settled in these links, with all that happened to them since."""
    by_number = {link.number: link for link in links}
    within = Round.objects.filter(chain=links[0].chain, link__in=by_number).order_by("link")
    try:
        rounds = list(records.with_history(within))
        stored = _fetch([round.id for round in rounds])
    except UNREADABLE as error:
        if len(links) == 1:
            report.add_at(links[0], f"its round cannot be read: {error}")
        else:
            for link in links:
                check(report, [link])
        return
    for round in rounds:
        report.rounds += 1
        try:
            faults = list(_faults(round, stored[round.id]))
        except (BadInput, *UNREADABLE) as error:
            faults = [f"it can no longer be settled: {error}"]
        for fault in faults:
            report.add_at(by_number[round.link], fault, f"round {round.id}")


def check_none_is_lost(report: Report) -> None:
    settled = Booking.objects.filter(event__in=_EVENTS).order_by("round_id")
    lost = settled.filter(~Exists(Round.objects.filter(pk=OuterRef("round_id"))))
    for round_id in lost.values_list("round_id", flat=True).distinct()[:MAX_LISTED]:
        report.add(f"round {round_id}", "it is in the ledger, but gone", round_id=str(round_id))


def _fetch(ids: list[str]) -> dict[str, Stored]:
    stored: dict[str, Stored] = defaultdict(Stored)
    for round_id, *hand in Hand.objects.filter(round__in=ids).values_list("round", *_HAND):
        stored[round_id].hands[tuple(hand)] += 1
    findings = Finding.objects.filter(round__in=ids).values_list("round", "link", "kind", "seat")
    for round_id, link, kind, seat in findings:
        stored[round_id].findings.append((link, kind, seat))
    bookings = Booking.objects.filter(round_id__in=ids, event__in=_EVENTS)
    by_id = {}
    for one in sorted(bookings, key=lambda one: (one.link, _EVENTS.index(Event(one.event)))):
        by_id[one.id] = Booked(one.event, one.figures)
        stored[one.round_id].bookings.append(by_id[one.id])
        stored[one.round_id].filed.add((one.table, one.dealer, one.game, one.rules))
    for booking, *entry in Entry.objects.filter(booking__in=by_id).values_list("booking", *_ENTRY):
        by_id[booking].entries[tuple(entry)] += 1
    for booking, *flag in TaxFlag.objects.filter(booking__in=by_id).values_list("booking", *_FLAG):
        by_id[booking].tax_flags[tuple(flag)] += 1
    return stored


def _faults(round: Round, stored: Stored) -> Iterator[str]:
    rules = stored_rules(round.rules_id)
    record = read_record(round.record)
    result = settle(record, rules)
    yield from _check_copies(round, record, result, stored)
    due = [_booked(Event.SETTLE, record, result)]
    found, links = comparing.findings_of(result), {round.link}

    payment: Payment | None = getattr(round, "payment", None)
    corrections = list(round.corrections.all())
    if corrections or (payment and payment.changes):
        record = records.full_record(round)
        result = settle(record.model_copy(update={"corrections": ()}), rules)
    if payment:
        due.append(_booked(Event.PAY, record, result))
        found |= comparing.findings_of(result)
        links.add(payment.link)
    standing = list(due)
    for count, correction in enumerate(corrections, 1):
        after = record.model_copy(update={"corrections": record.corrections[:count]}).corrected()
        result = settle(after, rules)
        for difference in comparing.differences(correction.result, records.amounts(result)):
            yield f"in correction {count}, {difference}"
        due += [_reversal(standing), _booked(Event.CORRECTION, after, result)]
        standing = due[-1:]
        found |= set() if after.void else comparing.findings_of(result)
        links.add(correction.link)

    yield from _check_ledger(stored.bookings, due)
    kept = {(kind, seat) for link, kind, seat in stored.findings if link in links}
    for kind, seat in sorted(found - kept):
        yield f"its {kind} finding at seat {seat} is gone"
    for kind, seat in sorted(kept - found):
        if kind in comparing.FOUND_BY_SETTLING:
            yield f"it has a {kind} finding at seat {seat} that its record does not give"


def _check_copies(round: Round, record: Record, result: Result, stored: Stored) -> Iterator[str]:
    yield from comparing.differences(round.result, records.amounts(result))
    copies = {
        "id": (round.id, record.id),
        "table": (round.table_id, record.table),
        "dealer": (round.dealer_id, record.dealer),
        "time": (round.at.timestamp(), record.at and record.at.timestamp()),
        "gaming day": (round.day, record.day),
        "rule set": (round.rules_id, record.rules_hash),
        "void": (round.void, bool(record.void)),
        "total wagered": (round.wagered_cents, sum(hand.wager_cents for hand in record.hands)),
        "house result": (round.house_cents, result.house_cents),
    }
    for name, (column, recorded) in copies.items():
        if column != recorded:
            yield f"its {name} does not match its record"
    if stored.hands != _rows(records.hand_rows(record, result), _HAND):
        yield "its hands, as kept for search, do not match its record"
    if stored.filed - {(round.table_id, round.dealer_id, round.game, round.rules_id)}:
        yield "the ledger files it under another table, dealer or game"


def _check_ledger(stored: list[Booked], due: list[Booked]) -> Iterator[str]:
    if [one.event for one in stored] != [one.event for one in due]:
        has, needs = (", ".join(one.event for one in side) or "nothing" for side in (stored, due))
        yield f"the ledger holds {has} for it, and should hold {needs}"
        return
    for kept, worked in zip(stored, due, strict=True):
        for part, name in (("entries", "rows"), ("tax_flags", "tax flags"), ("figures", "counts")):
            if getattr(kept, part) != getattr(worked, part):
                yield f"the ledger's {name} for its {kept.event} are not what its record gives"


def _booked(event: Booking.Event, record: Record, result: Result) -> Booked:
    posting = Posting(Booking())
    if event != Event.PAY:
        postings.enter_due(posting, record, result)
    if event != Event.SETTLE:
        postings.enter_slips(posting, record, result)
    figures = posting.booking.figures
    if event != Event.CORRECTION:
        figures["unconfirmed"] = 1 if event == Event.SETTLE else -1
    return Booked(event, figures, _rows(posting.entries, _ENTRY), _rows(posting.tax_flags, _FLAG))


def _reversal(standing: list[Booked]) -> Booked:
    """Worked out from the record, where `postings.enter_reversal` would trust the stored rows."""
    reversal = Booked(Event.REVERSAL, {})
    figures: Counter[str] = Counter()
    for booked in standing:
        figures.subtract(booked.figures)
        for debit, credit, *rest in booked.entries.elements():
            reversal.entries[credit, debit, *rest] += 1
        for *rest, stake, win in booked.tax_flags.elements():
            reversal.tax_flags[*rest, -stake, -win] += 1
    reversal.figures = {name: value for name, value in figures.items() if value}
    return reversal


def _rows(rows: Iterable[object], columns: tuple[str, ...]) -> Rows:
    return Counter(tuple(getattr(row, column) for column in columns) for row in rows)
