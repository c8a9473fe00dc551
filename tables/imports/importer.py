"""Books a file of rounds, all or nothing. The file is read twice, so it is never held in memory."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from django.core.exceptions import ValidationError
from django.utils import timezone

from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.models import Role, Staff
from paigow import catalog
from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.money import dollars
from paigow.record import Correction, read_record
from paigow.result import Finding
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, check_bookable, settle
from tables.imports.incoming import Action, Examiner, Incoming, with_payment
from tables.live import play, whole_rounds
from tables.models import Round, Table
from tables.rounds import booking, records
from tables.rounds.rule_versions import store_rules

# Starts a reading of the file. Each record comes with where it is, such as "line 7".
Source: TypeAlias = Callable[[], Iterable[tuple[str, Json]]]

_UNAPPROVED = "A large payout was imported with no pit boss's approval on record."


@dataclass
class Summary:
    rounds: int = 0
    skipped: int = 0  # already booked
    payments: int = 0  # already booked, but not with what was paid
    new_tables: dict[str, RuleSet] = field(default_factory=dict)
    new_dealers: set[str] = field(default_factory=set)
    tables: set[str] = field(default_factory=set)

    def count(self, action: Action) -> None:
        self.rounds += action == Action.BOOK
        self.skipped += action == Action.SKIP
        self.payments += action in (Action.CONFIRM, Action.REPAY)


def examined(source: Source, examiner: Examiner) -> Iterator[tuple[str, Incoming]]:
    for where, data in source():
        with _at(where):
            incoming = examiner.examine(data)
        yield where, incoming


def check(source: Source, *, create: bool = False) -> Summary:
    """What importing would do. It writes nothing, and raises BadInput at the first fault."""
    summary, examiner = Summary(), Examiner()
    for where, incoming in examined(source, examiner):
        with _at(where):
            record = incoming.record
            for count in range(len(record.corrections) + 1):
                check_bookable(settle(record.as_of(count), incoming.rules))
            table, dealer, _ = booking.table_dealer_and_time(record)
            if table not in examiner.tables and not create:
                raise BadInput("unknown-table", f"table: {quote(table)} is not known here")
            if dealer not in examiner.roles and not create:
                raise BadInput("unknown-dealer", f"dealer: {quote(dealer)} is not known here")
            if table not in examiner.tables and table not in summary.new_tables:
                summary.new_tables[table] = catalog.game(record.game, None, record.rule_set)
            if dealer not in examiner.roles and dealer not in summary.new_dealers:
                new_staff(dealer, Role.DEALER)
                summary.new_dealers.add(dealer)
            summary.tables.add(table)
            summary.count(incoming.action)
    if not summary.tables:
        raise BadInput("file-empty", "the file has no rounds: fill in a row for each hand")
    return summary


def run(source: Source, *, create: bool = False, pit_boss: Staff | None = None) -> Summary:
    """Checks, then books. The `pit_boss` who imports approves whatever in the file needs that."""
    summary = check(source, create=create)
    by = pit_boss.username if pit_boss else ""
    summary.rounds = summary.skipped = summary.payments = 0
    with locks.locked_transaction(*summary.tables):
        for username in summary.new_dealers:
            new_staff(username, Role.DEALER).save()
        for code, rules in summary.new_tables.items():
            play.create_table(code, rules, by)
        tables = Table.objects.in_bulk(summary.tables)
        for where, incoming in examined(source, Examiner()):
            with _at(where):
                table = tables[str(incoming.record.table)]
                if incoming.action == Action.BOOK:
                    _book(incoming, table, by)
                elif incoming.action != Action.SKIP:
                    _record_payment(incoming, table, by)
                summary.count(incoming.action)
        # Last, since the log takes the lock that every progressive table shares.
        _log_additions(summary, by or change_log.COMMAND_LINE)
    return summary


def new_staff(username: str, role: Role) -> Staff:
    """An unsaved person who cannot sign in until an administrator gives them a PIN or password."""
    staff = Staff(username=username, role=role)
    staff.set_unusable_password()
    try:
        staff.clean_fields()
    except ValidationError as error:
        raise BadInput(
            "bad-username", f"{quote(username)} cannot be a username: {error.messages[0]}"
        ) from None
    return staff


def _log_additions(summary: Summary, by: str) -> None:
    for username in sorted(summary.new_dealers):
        change_log.record(by, Change.Of.STAFF, username, "Added as dealer, by an import.")
    for code, rules in summary.new_tables.items():
        change_log.record(by, Change.Of.TABLE, code, f"Added with {rules.title}, by an import.")


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise error.at(where) from None


def _book(incoming: Incoming, table: Table, by: str) -> None:
    record, rules = incoming.record, incoming.rules
    if rules.digest != table.rules_id:
        store_rules(rules, by)
    original = {"corrections": (), "imported_by": by or record.imported_by}
    settled = booking.prepare(record.model_copy(update=original), rules, live=False)
    if by and settled.unapproved:
        settled = settled.approved(by, timezone.now())
    doubts = _import_findings(settled, incoming.table_rules or rules)
    findings = [Finding(kind, record.bank.seat, said) for kind, said in doubts]
    whole_rounds.book_whole(table, settled, Round.Source.IMPORT, findings)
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
