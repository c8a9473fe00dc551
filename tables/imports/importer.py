"""Imports a file of rounds: checks all of it, stores it, then books it between live steps.

Once an import has begun, it will be finished. Each transaction notes how far it has come, so any
process can take it up from there, and two at once book nothing twice.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import Final, TypeAlias
from uuid import UUID, uuid4

from django.db import IntegrityError, OperationalError
from django.utils import timezone

from casino import jobs
from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.models import Role, Staff
from paigow.documents import Json
from paigow.errors import BadInput
from tables.imports import batches, checking, drafting, parts
from tables.imports.batches import Due
from tables.imports.checking import CheckedFile, Source, Summary
from tables.imports.drafting import Drafter, Examined
from tables.imports.incoming import Examiner
from tables.imports.spool import Stored
from tables.live import play
from tables.models import Import
from tables.rounds.rule_versions import store_rules

# Told how many records are dealt with, and how many there are.
Progress: TypeAlias = Callable[[int, int], None]

_TRIES: Final = 10  # of one transaction
_BETWEEN_JOBS: Final = timedelta(minutes=5)  # for an import that its job could not finish
_ABANDONED: Final = timedelta(days=1)


def check(source: Source, *, create: bool = False) -> Summary:
    with checking.checked(source, create=create, to_book=False) as file:
        return file.summary


def run(source: Source, *, create: bool = False, pit_boss: Staff | None = None) -> Import:
    """Checks, then books. The `pit_boss` who imports approves whatever in the file needs that."""
    with checking.checked(source, create=create, by=pit_boss.username if pit_boss else "") as file:
        return book(file, "a file")


def book(
    file: CheckedFile,
    name: str,
    *,
    id: UUID | None = None,
    digest: str = "",
    progress: Progress | None = None,
) -> Import:
    of = Import(
        id=id or uuid4(),
        name=name[:200],
        digest=digest,
        by=file.by,
        first_day=file.first_day,
        total=file.spool.count,
        skipped=file.summary.skipped,
    )
    if not of.total:
        return of
    _begin(of, file)
    queue = (_due(position, *each) for position, each in enumerate(file.spool.drafted()))
    return _book(of, queue, progress)


def finish(of: Import, progress: Progress | None = None) -> Import:
    """Books the rest of an import that was cut off."""
    return _book(of, _drafted_again(of), progress)


def finish_as_job(run: jobs.Run, id: str) -> Json:
    finish(Import.objects.get(pk=id), run.progress)
    return {}


def queue_unfinished() -> None:
    """A routine. It also clears away imports that were cut off before they began."""
    now = timezone.now()
    for of in Import.unfinished().filter(lease_until__lt=now):
        with locks.locked_transaction():
            lapsed = Import.objects.filter(pk=of.pk, lease_until__lt=now)
            if lapsed.update(lease_until=now + _BETWEEN_JOBS):
                title = f"Finish importing {of.name}"
                jobs.start("finish-import", title, None, roles=[Role.PIT], id=str(of.pk))
    for of in Import.objects.filter(is_begun=False, made_at__lt=now - _ABANDONED):
        discard(of)


def discard(of: Import) -> None:
    """For one that has not begun."""
    for part in list(of.parts.values_list("pk", flat=True)):
        with locks.background_transaction():
            of.parts.filter(pk=part).delete()
    with locks.background_transaction():
        of.delete()


def _begin(of: Import, file: CheckedFile) -> None:
    with locks.background_transaction():
        of.save(force_insert=True)
    parts.store(of, file.spool.stored())
    try:
        with locks.background_transaction(*file.new_tables):
            _add_what_is_new(file)
            of.is_begun, of.lease_until = True, batches.lease_end()
            of.save(update_fields=["is_begun", "lease_until"])
    except BadInput:
        discard(of)
        raise


def _add_what_is_new(file: CheckedFile) -> None:
    by = file.by or change_log.COMMAND_LINE
    for username in sorted(file.new_dealers):
        if not Staff.objects.filter(username=username).exists():
            checking.new_staff(username, Role.DEALER).save()
            change_log.record(by, Change.Of.STAFF, username, "Added as dealer, by an import.")
    for code, rules in file.new_tables.items():
        play.create_table(code, rules, file.by)
        change_log.record(by, Change.Of.TABLE, code, f"Added with {rules.title}, by an import.")
    for rules in file.rules.values():
        store_rules(rules, file.by)


def _drafted_again(of: Import) -> Iterator[Due]:
    examiner = Examiner()
    drafter = Drafter(of.by, examiner.house, timezone.get_current_timezone())
    for position, stored in parts.read(of):
        draft = None
        with suppress(BadInput):  # its turn will say why
            incoming = examiner.examine(stored.data)
            day, rules = examiner.day_of(incoming.record), incoming.table_rules or incoming.rules
            [(draft, _)] = drafter([Examined(stored.place, incoming, day, rules)])
        yield _due(position, stored, draft)


def _due(position: int, stored: Stored, draft: bytes | None) -> Due:
    return Due(position, stored, drafting.read(draft) if draft else None)


def _book(of: Import, queue: Iterator[Due], progress: Progress | None) -> Import:
    examiner, batch, tries = Examiner(), list[Due](), 0
    while of.position < of.total:
        still_due = (each for each in queue if each.position >= of.position)
        for due in islice(still_due, batches.ROUNDS_AT_ONCE - len(batch)):
            batch.append(due)
            # Years of steps may have to be read for this, and no table should wait for that.
            examiner.read_rules_back_to(due.stored.table, due.stored.day)
        if not batch:  # another process has booked the rest
            return Import.objects.get(pk=of.pk)
        try:
            of, tries = batches.book(of, batch, examiner), 0
        except (OperationalError, IntegrityError):
            # A lock was busy, or another table has just taken an id, which the next try will see.
            if (tries := tries + 1) == _TRIES:
                raise
        batch = [each for each in batch if each.position >= of.position]
        if progress:
            progress(of.position, of.total)
    return of
