"""Books a file of rounds, all or nothing. The file is read twice, so that none of it is held."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import TypeAlias

from django.core.exceptions import ValidationError
from django.utils import timezone

from casino import locks, sql
from casino.errors import Conflict
from casino.models import Role, Staff
from paigow import catalog
from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.money import dollars
from paigow.record import Record, read_record
from paigow.result import Finding
from paigow.rules import RuleSet
from paigow.settlement import settle
from tables import booking, intake, play, records
from tables.manage import log
from tables.manage.models import Change
from tables.models import Round, Table
from tables.versions import store_rules

# Starts a reading of the file. Each record comes with where it is, such as "line 7".
Source: TypeAlias = Callable[[], Iterable[tuple[str, Json]]]


@dataclass
class Summary:
    rounds: int = 0
    skipped: int = 0  # already booked
    new_tables: dict[str, RuleSet] = field(default_factory=dict)
    new_dealers: set[str] = field(default_factory=set)
    tables: set[str] = field(default_factory=set)


def check(source: Source, *, create: bool = False) -> Summary:
    """What importing would do. It writes nothing, and raises BadInput at the first fault."""
    summary = Summary()
    tables = set(Table.objects.values_list("code", flat=True))
    staff = set(Staff.objects.values_list("username", flat=True))
    for where, data in source():
        with _at(where):
            record, rules = _read(data)
            for count in range(len(record.corrections) + 1):
                settle(record.as_of(count), rules)
            table, dealer, _ = booking.particulars(record)
            for kind, name, known in (("table", table, tables), ("dealer", dealer, staff)):
                if name not in known and not create:
                    raise BadInput(f"{kind}: {quote(name)} is not known here")
            if table not in tables:
                summary.new_tables.setdefault(
                    table, catalog.game(record.game, None, record.rule_set)
                )
            if dealer not in staff and dealer not in summary.new_dealers:
                new_staff(dealer, Role.DEALER)
                summary.new_dealers.add(dealer)
            summary.tables.add(table)
            if _is_booked(record, rules):
                summary.skipped += 1
            else:
                summary.rounds += 1
    return summary


def run(source: Source, *, create: bool = False, pit_boss: Staff | None = None) -> Summary:
    """Checks, then books. The `pit_boss` who imports approves whatever in the file needs that."""
    summary = check(source, create=create)
    by = pit_boss.username if pit_boss else ""
    summary.rounds = summary.skipped = 0
    with locks.command(*summary.tables):
        for username in summary.new_dealers:
            new_staff(username, Role.DEALER).save()
        for code, rules in summary.new_tables.items():
            play.create_table(code, rules, by)
        tables = Table.objects.in_bulk(summary.tables)
        for where, data in source():
            with _at(where):
                record, rules = _read(data)
                if _is_booked(record, rules):
                    summary.skipped += 1
                else:
                    _book(record, rules, tables[str(record.table)], by)
                    summary.rounds += 1
        # Last, since the log takes the lock that every progressive table shares.
        _log_additions(summary, by or log.COMMAND_LINE)
    return summary


def new_staff(username: str, role: Role) -> Staff:
    """An unsaved person who cannot sign in until an administrator gives them a PIN or password."""
    staff = Staff(username=username, role=role)
    staff.set_unusable_password()
    try:
        staff.clean_fields()
    except ValidationError as error:
        raise BadInput(f"{quote(username)} cannot be a username: {error.messages[0]}") from None
    return staff


def _log_additions(summary: Summary, by: str) -> None:
    for username in sorted(summary.new_dealers):
        log.record(by, Change.Of.STAFF, username, "Added as dealer, by an import.")
    for code, rules in summary.new_tables.items():
        log.record(by, Change.Of.TABLE, code, f"Added with {rules.title}, by an import.")


@contextmanager
def _at(where: str) -> Iterator[None]:
    try:
        yield
    except BadInput as error:
        raise type(error)(f"{where}: {error}") from None


def _read(data: Json) -> tuple[Record, RuleSet]:
    record = read_record(data)
    _, _, at = booking.particulars(record)
    at = intake.aware(at)
    if at > timezone.now() + timedelta(days=1):
        raise BadInput(f"at: {at:%Y-%m-%d} is in the future")
    fixes = tuple(fix.model_copy(update={"at": intake.aware(fix.at)}) for fix in record.corrections)
    # Two days either way allow for another property's clock, and for a day that closed early.
    first, last = at.date() - timedelta(days=2), timezone.localdate() + timedelta(days=2)
    for day in (record.day, *(fix.day for fix in fixes)):
        if day and not first <= day <= last:
            raise BadInput(f"day: {day} is before the round was played, or in the future")
    if any(fix.approved_by in (fix.asked_by, record.dealer) for fix in fixes):
        raise BadInput("corrections: nobody approves their own entry, or a round that they dealt")
    rules = record.resolve_rules()
    if record.rules_hash not in (None, rules.digest):
        raise BadInput("rules_hash: is not the hash of the rules that the record gives")
    return record.model_copy(update={"at": at, "corrections": fixes}), rules


def _is_booked(record: Record, rules: RuleSet) -> bool:
    round = sql.get(Round, record.id)
    if round is None:
        return False
    stored = records.full_record(round)
    if len(record.corrections) > len(stored.corrections):
        raise Conflict(f"round {record.id} is already booked, without this file's corrections")
    if (record.at, rules.digest) == (round.at, round.rules_id) and intake.same_play(record, stored):
        return True
    # A paper slip never matches the tablet's record of the same round word for word.
    on_tablet = round.source == Round.Source.TABLET and round.table_id == record.table
    if on_tablet and _nets(settle(record, rules).to_json()) == _nets(round.result):
        return True
    raise Conflict(f"id: {record.id} is already a different round")


def _nets(result: Json) -> list[object]:
    return [(hand["seat"], hand["net"], hand["side"]) for hand in result["hands"]]


def _book(record: Record, rules: RuleSet, table: Table, by: str) -> None:
    if rules.digest != table.rules_id:
        store_rules(rules, by)
    original = {"corrections": (), "imported_by": by or record.imported_by}
    settled = booking.prepare(record.model_copy(update=original), rules, live=False)
    if by and settled.unapproved:
        settled = settled.approved(by, timezone.now())
    findings = [Finding(kind, record.bank.seat, said) for kind, said in _doubts(settled, table)]
    intake.book_whole(table, settled, Round.Source.IMPORT, findings)
    for fix in record.corrections:
        booking.correct(record.id, fix)


def _doubts(settled: booking.Settled, table: Table) -> Iterator[tuple[str, str]]:
    """What would have been refused in live play: a finding's kind, and its sentence."""
    if "payout" in settled.unapproved:
        yield "approval", "A large payout was imported with no pit boss's approval on record."
    if settled.rules.digest != table.rules_id:
        ours, theirs = dict(table.rule_set), dict(settled.rules)
        differ = ", ".join(
            name.removesuffix("_cents") for name in ours if ours[name] != theirs[name]
        )
        yield "rules", f"It was imported under rules that differ from table {table}'s in: {differ}."
    meter = settled.result.meter
    if meter and meter.won_cents and settled.meter_cents not in (None, meter.before_cents):
        paid, stood = dollars(meter.before_cents), dollars(settled.meter_cents or 0)
        yield (
            "meter",
            f"A meter prize was paid from {paid}, where the ledger's meter stood at {stood}.",
        )
