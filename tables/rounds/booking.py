"""Writes rounds into the books. Call each function in a command that holds the round's table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, NamedTuple, Self

from casino.db import locks
from casino.history.models import Sealed
from casino.models import House
from paigow import ENGINE_VERSION
from paigow import record as schema
from paigow.deal import HOUSE
from paigow.errors import BadInput, Conflict
from paigow.meters import MeterResult, Pot
from paigow.record import Record
from paigow.result import Finding, Result
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, check_bookable, settle
from payouts import days, ledger, postings
from payouts.ledger import Posting
from payouts.models import Account, Booking
from tables import models
from tables.models import Correction, OtherDealer, Payment, Round, Wager, stored_rules
from tables.rounds import bank_runs, derived_rows, meter, records, seats
from tables.rounds.records import Version

MAX_CORRECTIONS = 20


@dataclass(frozen=True)
class Settled:
    """A record with all that the books add to it, and its result. Nothing is written yet."""

    record: Record
    result: Result
    rules: RuleSet
    table: str
    dealer: str
    at: datetime
    day: date
    played_on: date
    meters_cents: dict[str, int | None]  # as the ledger had each; None before its first seeding
    unconfirmed: bool  # it comes from books in which its payment was never confirmed

    @property
    def unapproved(self) -> list[schema.Approvable]:
        return approvals_needed(self.record, self.result, self.rules)

    def approved(self, by: str, at: datetime) -> Self:
        """With a pit boss's approval of all that needs one. Findings name who approved."""
        record = self.record.approved(self.unapproved, by, at)
        return replace(self, record=record, result=settle(record, self.rules))


def table_dealer_and_time(record: Record) -> tuple[str, str, datetime]:
    """A record's table, dealer and time."""
    if record.table and record.dealer and record.at:
        return record.table, record.dealer, record.at
    lacking = next(name for name in ("table", "dealer", "at") if not getattr(record, name))
    raise BadInput("field-missing", f"{lacking}: is needed to book a round")


def prepare(record: Record, rules: RuleSet, *, live: bool) -> Settled:
    """Settles a record that has its table, dealer and time. A live round claims its meters."""
    house = House.get()
    stood = {bet: ledger.claim_meter(bet) for bet in rules.meters}
    if live and stood:
        seeds = {bet: rule.seed_cents for bet, rule in rules.meters.items()}
        seeded = {bet: cents for bet, cents in stood.items() if cents is not None}
        record = record.with_meters(seeds | seeded, rules)
    settled = stamp(record, rules, house, days.open_day(own_day(record, house), house), live=live)
    return replace(settled, meters_cents=stood)


def own_day(record: Record, house: House) -> date:
    """The gaming day that it is booked on, unless that day is closed."""
    return record.day or days.gaming_day(table_dealer_and_time(record)[2], house)


def stamp(record: Record, rules: RuleSet, house: House, day: date, *, live: bool) -> Settled:
    """`prepare` with no database: as if the ledger's meters stood where the record has them."""
    table, dealer, at = table_dealer_and_time(record)
    played_on = days.gaming_day(at, house)
    added: dict[str, Any] = {
        "game": rules.name,
        "rule_set": None,
        "rules_hash": rules.digest,
        "engine": ENGINE_VERSION if live else record.engine or ENGINE_VERSION,
        "day": day,
        "shift": record.shift or days.shift_at(at, house),
        "late": not live,
        "unconfirmed": False,
    }
    stamped = record.model_copy(update=added)
    result = settle(stamped, rules)
    check_bookable(result)
    stood: dict[str, int | None] = {bet: m.before_cents for bet, m in result.meters.items()}
    return Settled(
        stamped, result, rules, table, dealer, at, day, played_on, stood, record.unconfirmed
    )


class RoundDraft(NamedTuple):
    round: Round
    rows: ledger.Draft
    seated: list[seats.Sitter]


def book(
    settled: Settled,
    source: Round.Source,
    *,
    paid: bool,
    findings: Sequence[Finding] = (),
    rows: Sequence[Sealed] = (),
) -> Round:
    """Writes the round, its findings and what is due; and, if it is `paid`, what really moved."""
    round = round_of(settled, source)
    held = bank_runs.findings(round, settled.record, settled.rules)
    write([draft(round, settled, paid=paid, findings=[*held, *findings], rows=rows)])
    return round


def write(drafts: Sequence[RoundDraft]) -> None:
    whole = [(round, seated) for round, _, seated in drafts if round.source != Round.Source.TABLET]
    ledger.post_all([each.rows for each in drafts], seats.extend(whole))


def round_of(settled: Settled, source: Round.Source) -> Round:
    record, result = settled.record, settled.result
    return Round(
        id=record.id,
        table_id=settled.table,
        dealer_id=settled.dealer,
        rules_id=settled.rules.digest,
        game=record.game,
        at=settled.at,
        day=settled.day,
        source=source,
        banker=record.bank.seat,
        record=record.to_json(),
        result=records.amounts(result),
        **derived_rows.totals(record, result),
    )


def draft(
    round: Round,
    settled: Settled,
    *,
    paid: bool,
    findings: Sequence[Finding] = (),
    rows: Sequence[Sealed] = (),
) -> RoundDraft:
    """Every row of a round, unsaved. An import makes these before it takes any lock."""
    record, result = settled.record, settled.result
    found = records.finding_rows(round.id, round.day, [*result.findings, *findings])
    history = [round, *found, *rows]

    def posting(event: Booking.Event) -> Posting:
        return _posting(round, record, event, round.at, round.day, settled.played_on)

    due = posting(Booking.Event.SETTLE)
    postings.enter_due(due, record, result)
    due.booking.memo = record.void or "; ".join(hand.void for hand in record.hands if hand.void)
    due.booking.figures["unconfirmed"] = 1
    entered = [due]
    changes = {
        bet: _pot_change(bet, played, settled.meters_cents[bet])
        for bet, played in result.meters.items()
    }
    if changes:
        entered[:0] = _seeding(posting(Booking.Event.SEED), changes, entered)
    if paid:
        history.append(Payment(round_id=round.id, by=settled.dealer, at=round.at))
        entered.append(_paid(posting(Booking.Event.PAY), record, result))
    derived = derived_rows.of([Version(record, result)], paid=paid)
    subject = f"round {round.id}"
    link = ledger.Draft(round.table_id, subject, entered, history, derived)
    return RoundDraft(round, link, seats.sitters(row for row in derived if isinstance(row, Wager)))


def confirm_payment(
    round: Round, record: Record, by: str, at: datetime, rows: Sequence[Sealed] = ()
) -> None:
    """The second entry. `record` is the round's own, with what moved and its later steps added."""
    result = settle(record, stored_rules(round.rules_id))
    changes = {
        key: value for key, value in record.to_json().items() if round.record.get(key) != value
    }
    if "steps" in changes:
        changes["steps"] = changes["steps"][len(round.record.get("steps", ())) :]
    due = Booking.objects.get(round_id=round.id, event=Booking.Event.SETTLE)
    posting = _posting(round, record, Booking.Event.PAY, at, round.day, due.played_on)
    history = [Payment(round=round, by=by, at=at, changes=changes), *rows]
    history += records.finding_rows(round.id, round.day, _new_findings(round, result))
    # A payment changes no card and no turn of the bank.
    for model in (Wager, OtherDealer):
        model.objects.filter(round=round).delete()
    derived = [*derived_rows.wagers(record, result, paid=True), *derived_rows.other_dealers(record)]
    entered = [_paid(posting, record, result)]
    ledger.post(round.table_id, f"round {round.id}", entered, history, derived)


def correct(round_id: str, fix: schema.Correction, rows: Sequence[Sealed] = ()) -> Correction:
    """Reverses all that stands for a round and books it afresh. The original rows stay."""
    round = Round.objects.get(pk=round_id)
    if not Payment.objects.filter(round=round).exists():
        raise Conflict(
            "payment-unconfirmed",
            f"Round {round.id} cannot be corrected until its payment is confirmed.",
        )
    house, before = House.get(), records.full_record(round)
    if len(before.corrections) >= MAX_CORRECTIONS:
        raise Conflict(
            "too-many-corrections",
            f"Round {round.id} has had {MAX_CORRECTIONS} corrections, which is the limit.",
        )
    day = days.open_day(fix.day or round.day, house)
    fix = fix.model_copy(update={"day": day})
    after = before.model_copy(update={"corrections": (*before.corrections, fix)}).corrected()
    rules = stored_rules(round.rules_id)
    result = settle(after, rules)
    check_bookable(result)
    if _banker(after) != _banker(before.corrected()):
        held = bank_runs.findings(round, after, rules)
        result = replace(result, findings=(*result.findings, *held))

    events = [Booking.Event.SETTLE, Booking.Event.PAY, Booking.Event.CORRECTION]
    earlier = list(Booking.objects.filter(round_id=round.id, event__in=events).order_by("link"))
    standing = [booking for booking in earlier if booking.event == Booking.Event.CORRECTION][-1:]
    # Live play after an early close is the next day's, and so are its corrections.
    played_on = earlier[0].played_on if earlier[0].late else round.day
    reversal = _posting(round, before.corrected(), Booking.Event.REVERSAL, fix.at, day, played_on)
    postings.enter_reversal(reversal, standing or earlier)
    afresh = _posting(round, after, Booking.Event.CORRECTION, fix.at, day, played_on)
    postings.enter_due(afresh, after, result)
    postings.enter_payment_errors(afresh, after, result)
    memo = f"{fix.reason} (asked by {fix.asked_by}, approved by {fix.approved_by})"
    reversal.booking.memo = afresh.booking.memo = memo

    correction = Correction(
        round=round, day=day, content=fix.to_json(), result=records.amounts(result)
    )
    found = [] if fix.void else records.finding_rows(round.id, day, _new_findings(round, result))
    entered = [reversal, afresh]
    if result.meters:
        locks.hold_property()
    if counts := meter.recount(round, before.corrected(), after):
        seed = _posting(round, after, Booking.Event.SEED, fix.at, day, played_on)
        entered[:0] = _seeding(seed, {count.bet: count.change for count in counts}, entered)
        prizes = [prize for count in counts for prize in count.prizes]
        wrong = [p.finding(after.bank.seat) for p in prizes if p.paid_cents != p.due_cents]
        found += records.finding_rows(round.id, day, wrong)
    derived = _replacing(round, [*records.versions(round), Version(after, result)])
    ledger.post(round.table_id, f"round {round.id}", entered, [correction, *found, *rows], derived)
    if round.source != Round.Source.TABLET:
        seats.redo_day(round.table_id, round.day)
    return correction


def _banker(record: Record) -> tuple[int, str | None]:
    return record.bank.seat, record.bank.player


def _replacing(round: Round, versions: list[Version]) -> list[derived_rows.Row]:
    """Deletes a paid round's derived rows, and returns those to write in their place."""
    for model in derived_rows.MODELS:
        model.objects.filter(round=round).delete()
    return derived_rows.of(versions, paid=True)


def _posting(
    round: Round, record: Record, event: Booking.Event, at: datetime, day: date, played_on: date
) -> Posting:
    return Posting(
        Booking(
            event=event,
            round_id=round.id,
            at=at,
            day=day,
            played_on=played_on,
            shift=record.shift or "",
            table=round.table_id,
            dealer=round.dealer_id,
            game=round.game,
            rules=round.rules_id,
            banked="house" if record.bank.seat == HOUSE else "player",
            late=record.late,
        )
    )


def _pot_change(bet: str, played: MeterResult, stood_cents: int | None) -> Pot:
    """How far a round moves the ledger's meter and reserve."""
    # Only a new seed draws on the reserve, so other rounds need not wait for it to be read.
    reserve = ledger.read_reserve(bet) if played.reseeded_cents else 0
    left = played.leaves(Pot(played.before_cents if stood_cents is None else stood_cents, reserve))
    return Pot(left.meter_cents - (stood_cents or 0), left.reserve_cents - reserve)


def _seeding(seed: Posting, changes: dict[str, Pot], entered: list[Posting]) -> list[Posting]:
    """What the house must put in, or take back, for `entered` to change each bet's pot by so much.

    It puts in a first seed, or what a late prize takes that is no longer there. It takes back from
    the reserve what a new seed cost it.
    """
    for bet, change in changes.items():
        for account, cents in zip((Account.METER, Account.METER_RESERVE), change, strict=True):
            moved = sum(ledger.sums(p.booking, p.entries)[f"{account}/{bet}"] for p in entered)
            seed.move(Account.METER_SEED, account, cents - moved, bet=bet)
    return [seed] if seed.entries else []


def _paid(posting: Posting, record: Record, result: Result) -> Posting:
    postings.enter_payment_errors(posting, record, result)
    posting.booking.figures["unconfirmed"] = -1
    return posting


def _new_findings(round: Round, result: Result) -> list[Finding]:
    if not result.findings:
        return []
    known, new = list(round.findings.all()), []
    for finding in result.findings:
        same = next((row for row in known if _is_row_of(finding, row)), None)
        if same:
            known.remove(same)
        else:
            new.append(finding)
    return new


def _is_row_of(finding: Finding, row: models.Finding) -> bool:
    return (
        (row.kind, row.seat) == (finding.kind, finding.seat)
        and (row.cost_cents, row.gained_by) == (finding.cost_cents, finding.gained_by)
        and (row.code is None or (row.code, row.about) == (finding.code, finding.about))
    )
