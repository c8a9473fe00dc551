"""Checks a whole file of rounds. It writes nothing, and raises BadInput at the first fault."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Final, TypeAlias

from django.core.exceptions import ValidationError
from django.utils import timezone

from casino import sharing
from casino.models import Role, Staff
from paigow import catalog
from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from tables.imports.drafting import Drafter, Examined
from tables.imports.incoming import Action, Examiner, Incoming
from tables.imports.spool import Spool, Stored, as_text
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


@contextmanager
def checked(
    source: Source,
    *,
    create: bool = False,
    by: str = "",
    to_book: bool = True,
    watch: Watcher | None = None,
    passed: Callable[[], None] = lambda: None,
) -> Iterator[CheckedFile]:
    """`passed` is called for each round, and costs less than `watch`."""
    file, examiner = CheckedFile(Spool(), by), Examiner()
    drafter = Drafter(by, examiner.house, timezone.get_current_timezone(), to_book, bool(watch))
    try:
        with closing(sharing.mapped(drafter, _in_turn(source, file, examiner, create))) as rounds:
            for (where, incoming, *_), (draft, settled) in rounds:
                if incoming.action != Action.SKIP:
                    file.spool.add_draft(draft)
                if watch and settled:
                    watch(where, incoming, settled)
                passed()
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


def _in_turn(
    source: Source, file: CheckedFile, examiner: Examiner, create: bool
) -> Iterator[Examined]:
    """The part of the check that needs the books, or the file's earlier rounds."""
    for lot in sharing.in_lots(source(), _LOOKED_UP_TOGETHER):
        if isinstance(lot, BadInput):
            raise lot
        examiner.look_ahead([data for _, data in lot])
        for where, data in lot:
            try:
                incoming = _examined(data, examiner, file.spool)
                _note_who_is_new(file, incoming, examiner, create)
            except BadInput as error:
                raise error.at(where) from None
            record, rules, day = incoming.record, incoming.rules, examiner.day_of(incoming.record)
            table = str(record.table)
            file.summary.count(incoming.action)
            if incoming.action != Action.SKIP:
                first = examiner.open_day(_first_day(incoming, day))
                file.spool.add(Stored(where, record.id, table, first, as_text(data)), rules)
                file.first_day = min(file.first_day, first)
                file.rules.setdefault(rules.digest, rules)
            table_rules = incoming.table_rules or file.new_tables.get(table, rules)
            yield Examined(where, incoming, day, table_rules)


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


def _first_day(incoming: Incoming, day: date) -> date:
    """The earliest day that it would be booked on, if that day is open."""
    known = Round.objects.filter(pk=incoming.record.id) if incoming.action != Action.BOOK else []
    corrected = (fix.day for fix in incoming.record.corrections if fix.day)
    return min([day, *corrected, *(round.day for round in known)])
