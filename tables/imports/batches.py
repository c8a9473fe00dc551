"""One short transaction of an import: a few rounds, and the note of how far the import has come.

Rounds were checked and drafted with no lock. Under the lock, each one that live play can have had
no bearing on is written as drafted. Any other is examined again and booked by itself.
"""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Final, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from casino.db import locks
from paigow.errors import BadInput
from paigow.meters import MeterResult, Pot
from paigow.record import read_record
from payouts import days, ledger
from tables.imports import look_ahead, one_round
from tables.imports.checking import Summary
from tables.imports.drafting import Draft
from tables.imports.incoming import Action, Examiner
from tables.imports.spool import Stored
from tables.live import play
from tables.models import Import, Round, Table, UnbookedRound, stored_rules
from tables.rounds import bank_runs, booking, round_ids

ROUNDS_AT_ONCE = 100
# While any tablet is in use, since a step may have to wait for a whole transaction.
ROUNDS_BESIDE_PLAY: Final = 15
# After this long, a transaction takes on no more of the rounds that need looking into.
_MOST_SECONDS: Final = 0.03


class Due(NamedTuple):
    """A record that is still to be booked."""

    position: int
    stored: Stored
    draft: Draft | None


def lease_end() -> datetime:
    return timezone.now() + timedelta(seconds=settings.CHUNG_LEASE_SECONDS)


def book(of: Import, batch: Sequence[Due], examiner: Examiner) -> Import:
    """Books the first of `batch` or more, unless another process has. Gives the import as it is."""
    if Table.objects.filter(seen_at__gt=timezone.now() - timedelta(minutes=1)).exists():
        batch = batch[:ROUNDS_BESIDE_PLAY]
    with locks.background_transaction(*(each.stored.table for each in batch)):
        of = Import.objects.select_for_update().get(pk=of.pk)
        if of.position != batch[0].position:
            return of
        done = Summary()
        together = _book_together(batch)
        done.rounds, of.position = together, of.position + max(together, 1)
        if not together and (action := _book_alone(of, batch[0].stored, examiner)):
            done.count(action)
        of.rounds += done.rounds
        of.payments += done.payments
        of.skipped += done.skipped
        of.lease_until = lease_end()
        of.save(update_fields=["position", "rounds", "payments", "skipped", "lease_until"])
        of.parts.filter(end__lte=of.position).delete()
    return of


def _book_together(batch: Sequence[Due]) -> int:
    """Writes rounds as they were drafted, up to the first that cannot be. Gives how many."""
    new = [(due.stored, due.draft) for due in takewhile(lambda due: due.draft, batch) if due.draft]
    if not new:
        return 0
    until, rounds = time.monotonic() + _MOST_SECONDS, [draft.rows.round for _, draft in new]
    codes = set(Table.objects.values_list("code", flat=True))
    known = look_ahead.known_keys([(round.id, round.table_id) for round in rounds], codes)
    closed, neighbours = days.closed_through(), bank_runs.Neighbours(rounds)
    meters: dict[str, int | None] = {}
    drafts: list[booking.RoundDraft] = []
    written = 0
    for stored, (draft, banker, played) in new:
        round = draft.round
        if round_ids.key(round.id) in known or (closed and round.day <= closed):
            break
        if not _only_adds_to(meters, played):
            break
        if neighbours.may_run_on(round, banker):
            written += _write(drafts[written:])
            is_late = written and time.monotonic() > until
            record, rules = read_record(stored.data), stored_rules(round.rules_id)
            if is_late or bank_runs.findings(round, record, rules):
                break
        neighbours.add(round, banker)
        drafts.append(draft)
    _write(drafts[written:])
    _move_tablets_on(rounds[: len(drafts)])
    return len(drafts)


def _only_adds_to(meters: dict[str, int | None], of_round: dict[str, MeterResult]) -> bool:
    """Whether a round moves the ledger's meters as it was drafted to. It adds to `meters`."""
    for bet, played in of_round.items():
        stood = meters[bet] if bet in meters else ledger.claim_meter(bet)
        if stood is None:
            return False
        after = Pot(stood + played.added_cents, played.reserved_cents)
        if played.leaves(Pot(stood, 0)) != after:
            return False  # the ledger's meter is nearer its ceiling than the slip's, or further
        meters[bet] = after.meter_cents
    return True


def _write(drafts: Sequence[booking.RoundDraft]) -> int:
    if drafts:
        booking.write(drafts)
    return len(drafts)


def _move_tablets_on(booked: Sequence[Round]) -> None:
    """A tablet whose next round's id is now taken goes on to the first that is free."""
    by_key = {(round.table_id, round_ids.key(round.id)): round for round in booked}
    for table in map(Table.get, {round.table_id for round in booked}):
        if round := by_key.get((table.code, round_ids.key(table.round_id))):
            play.skip_booked_round(table, round.dealer_id)


def _book_alone(of: Import, stored: Stored, examiner: Examiner) -> Action | None:
    try:
        with transaction.atomic():
            incoming = examiner.examine(stored.data)
            one_round.book(incoming, of.by)
    except BadInput as error:
        UnbookedRound.objects.create(
            of=of,
            place=stored.place[:200],
            round_id=stored.round_id,
            table=stored.table,
            day=stored.day,
            record=stored.text,
            code=error.code,
            reason=error.message,
        )
        return None
    return incoming.action
