"""Books one record by itself, against the books as they stand. Call it holding its table."""

from collections.abc import Iterator

from django.utils import timezone

from casino.history import change_log
from paigow.money import dollars
from paigow.record import Correction, Record, read_record
from paigow.result import Finding
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from tables.imports.incoming import Action, Incoming, with_payment
from tables.live import play, whole_rounds
from tables.models import Round, Table
from tables.rounds import booking, records

_UNAPPROVED = "A large payout was imported with no pit boss's approval on record."


def book(incoming: Incoming, by: str) -> None:
    table = Table.get(str(incoming.record.table))
    if incoming.action == Action.BOOK:
        _book(incoming, table, by)
    elif incoming.action != Action.SKIP:
        _record_payment(incoming, table, by)


def as_first_played(record: Record, by: str) -> Record:
    return record.model_copy(update={"corrections": (), "imported_by": by or record.imported_by})


def approved(settled: booking.Settled, by: str) -> booking.Settled:
    """The pit boss who imports a round approves whatever in it needs that."""
    return settled.approved(by, timezone.now()) if by and settled.unapproved else settled


def findings(settled: booking.Settled, table_rules: RuleSet) -> list[Finding]:
    seat = settled.record.bank.seat
    return [Finding(kind, seat, said) for kind, said in _import_findings(settled, table_rules)]


def _book(incoming: Incoming, table: Table, by: str) -> None:
    record, rules = incoming.record, incoming.rules
    settled = approved(booking.prepare(as_first_played(record, by), rules, live=False), by)
    found = findings(settled, incoming.table_rules or rules)
    whole_rounds.book_whole(table, settled, Round.Source.IMPORT, found)
    for fix in record.corrections:
        booking.correct(record.id, fix)


def _record_payment(incoming: Incoming, table: Table, by: str) -> None:
    """Adds what a slip says was paid to a round that the books already hold."""
    round, now = Round.objects.get(pk=incoming.record.id), timezone.now()
    is_repaid = incoming.action == Action.REPAY
    stored = records.full_record(round) if is_repaid else read_record(round.record)
    paid = with_payment(stored, incoming.record)
    needed = approvals_needed(paid, settle(paid, incoming.rules), incoming.rules)
    unapproved = [Finding("approval", paid.bank.seat, _UNAPPROVED)] if needed and not by else []
    found = records.finding_rows(round.id, round.day, unapproved)
    dealer = str(incoming.record.dealer)
    if is_repaid:
        signed = {"asked_by": dealer, "approved_by": by or change_log.COMMAND_LINE, "at": now}
        fix = Correction.read({"reason": "Its paper slip shows what was paid", **signed})
        from_slip = {"bank": paid.bank, "hands": paid.hands, "imported_by": by or None}
        fix = fix.model_copy(update=from_slip)
        booking.correct(round.id, fix, found)
        return
    if by:
        paid = paid.approved(needed, by, now).model_copy(update={"imported_by": by})
    booking.confirm_payment(round, paid, dealer, round.at, found)
    if round.id == table.round_id:
        play.skip_booked_round(table, dealer)


def _import_findings(settled: booking.Settled, table_rules: RuleSet) -> Iterator[tuple[str, str]]:
    """What would have been refused in live play: a finding's kind, and its sentence."""
    if "payout" in settled.unapproved and not settled.unconfirmed:
        yield "approval", _UNAPPROVED
    if settled.rules.digest != table_rules.digest:
        ours, theirs = dict(table_rules), dict(settled.rules)
        differ = ", ".join(
            name.removesuffix("_cents") for name in ours if ours[name] != theirs[name]
        )
        table = settled.table
        yield "rules", f"It was imported under rules that differ from table {table}'s in: {differ}."
    for bet, meter in settled.result.meters.items():
        stood_cents = settled.meters_cents[bet]
        if not meter.won_cents or stood_cents in (None, meter.before_cents):
            continue
        paid, stood = dollars(meter.before_cents), dollars(stood_cents or 0)
        yield (
            "meter",
            f"A meter prize was paid from {paid}, where the ledger's meter stood at {stood}.",
        )
