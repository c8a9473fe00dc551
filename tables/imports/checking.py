"""Checks a whole file of rounds. It writes nothing, and raises BadInput at the first fault."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cache, partial
from typing import Final, TypeAlias

from django.core.exceptions import ValidationError

from casino.models import House, Role, Staff
from paigow import catalog
from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from paigow.settlement import check_bookable, settle
from payouts import days
from tables.imports import one_round
from tables.imports.incoming import Action, Examiner, Incoming
from tables.imports.spool import Checked, Spool, Stored, as_text
from tables.models import Round
from tables.rounds import booking

# Starts a reading of the file. Each record comes with where it is, such as "line 7".
Source: TypeAlias = Callable[[], Iterable[tuple[str, Json]]]
# Told of each round that passes: where it is, what it is, and how it settles.
Watcher: TypeAlias = Callable[[str, Incoming, booking.Settled], None]

_LOOKED_UP_TOGETHER: Final = 50


@dataclass
class Summary:
    rounds: int = 0
    skipped: int = 0  # already booked
    payments: int = 0  # already booked, but not with what was paid

    def count(self, action: Action) -> None:
        self.rounds += action == Action.BOOK
        self.skipped += action == Action.SKIP
        self.payments += action in (Action.CONFIRM, Action.REPAY)


@dataclass
class CheckedFile:
    """What importing a file would do."""

    spool: Spool  # all that is not skipped
    by: str
    summary: Summary = field(default_factory=Summary)
    first_day: date = date.max
    new_tables: dict[str, RuleSet] = field(default_factory=dict)
    new_dealers: set[str] = field(default_factory=set)
    rules: dict[str, RuleSet] = field(default_factory=dict)


class Settler:
    """Settles rounds as an import by `by` would book them now."""

    def __init__(self, by: str) -> None:
        self._by, self._house = by, House.get()
        self.open_day = cache(partial(days.open_day, house=self._house))

    def settled(self, incoming: Incoming) -> booking.Settled:
        record = one_round.as_first_played(incoming.record, self._by)
        stamped = booking.stamp(record, incoming.rules, self._house, self.open_day, live=False)
        return one_round.approved(stamped, self._by)


def checked_round(
    stored: Stored, incoming: Incoming, settled: booking.Settled, table_rules: RuleSet
) -> Checked:
    if incoming.action != Action.BOOK or incoming.record.corrections:
        return Checked(stored)
    return Checked(stored, settled, one_round.findings(settled, table_rules))


@contextmanager
def checked(
    source: Source, *, create: bool = False, by: str = "", watch: Watcher | None = None
) -> Iterator[CheckedFile]:
    file, examiner, settler = CheckedFile(Spool(), by), Examiner(), Settler(by)
    try:
        for where, data in _looked_up(source, examiner):
            try:
                incoming = _examined(data, examiner, file.spool)
                settled = settler.settled(incoming)
                for count in range(len(incoming.record.corrections)):
                    check_bookable(settle(incoming.record.as_of(count + 1), incoming.rules))
                _note_who_is_new(file, incoming, examiner, create)
            except BadInput as error:
                raise error.at(where) from None
            file.summary.count(incoming.action)
            if incoming.action != Action.SKIP:
                day = settler.open_day(_first_day(incoming, settled))
                _keep(
                    file,
                    Stored(where, settled.record.id, settled.table, day, as_text(data)),
                    incoming,
                    settled,
                )
            if watch:
                watch(where, incoming, settled)
        if file.summary == Summary():
            raise BadInput("file-empty", "the file has no rounds: fill in a row for each hand")
        yield file
    finally:
        file.spool.close()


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


def _looked_up(source: Source, examiner: Examiner) -> Iterator[tuple[str, Json]]:
    some: list[tuple[str, Json]] = []

    def passed_on() -> Iterator[tuple[str, Json]]:
        examiner.look_ahead([data for _, data in some])
        yield from some
        some.clear()

    try:
        for each in source():
            some.append(each)
            if len(some) == _LOOKED_UP_TOGETHER:
                yield from passed_on()
    except BadInput:
        yield from passed_on()  # one of these may have an earlier fault
        raise
    yield from passed_on()


def _examined(data: Json, examiner: Examiner, spool: Spool) -> Incoming:
    """The file's own earlier rounds count as if they were booked."""
    incoming = examiner.examine(data)
    if incoming.action == Action.SKIP:
        return incoming
    record = incoming.record
    alike = spool.alike(record.id)[::-1]
    exact = [each for each in alike if each.round_id == record.id]
    twin = next(iter(exact or [each for each in alike if each.table == record.table]), None)
    return examiner.after_its_twin(incoming, twin) if twin else incoming


def _note_who_is_new(
    file: CheckedFile, incoming: Incoming, examiner: Examiner, create: bool
) -> None:
    record = incoming.record
    table, dealer, _ = booking.table_dealer_and_time(record)
    if table not in examiner.tables and not create:
        raise BadInput("unknown-table", f"table: {quote(table)} is not known here")
    if dealer not in examiner.roles and not create:
        raise BadInput("unknown-dealer", f"dealer: {quote(dealer)} is not known here")
    if table not in examiner.tables and table not in file.new_tables:
        if twin := next((new for new in file.new_tables if new.lower() == table.lower()), None):
            raise BadInput("table-exists", f"table: {quote(table)} is spelt {quote(twin)} above")
        file.new_tables[table] = catalog.game(record.game, None, record.rule_set)
    if dealer not in examiner.roles and dealer not in file.new_dealers:
        new_staff(dealer, Role.DEALER)
        file.new_dealers.add(dealer)


def _first_day(incoming: Incoming, settled: booking.Settled) -> date:
    """The earliest day that it would be booked on, if that day is open."""
    known = Round.objects.filter(pk=settled.record.id) if incoming.action != Action.BOOK else []
    corrected = (fix.day for fix in incoming.record.corrections if fix.day)
    return min([settled.day, *corrected, *(round.day for round in known)])


def _keep(file: CheckedFile, stored: Stored, incoming: Incoming, settled: booking.Settled) -> None:
    rules = incoming.rules
    table_rules = incoming.table_rules or file.new_tables.get(stored.table, rules)
    file.spool.add(checked_round(stored, incoming, settled, table_rules), rules)
    file.first_day = min(file.first_day, stored.day)
    file.rules.setdefault(rules.digest, rules)
