"""Takes a table's steps: lock, check the version, apply, and write, all in one transaction."""

import secrets
import uuid
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import accumulate
from typing import NamedTuple, cast

from django.db import IntegrityError
from django.utils import timezone

from casino.db import locks, sql
from casino.history import chain
from casino.models import House, Staff
from paigow.documents import Document, Json
from paigow.errors import Conflict, NotAllowed
from paigow.felt import endings, limits, machine, moves, posted_limits
from paigow.felt.state import Depth, Felt, Opening, Stamp
from paigow.readings import Reading
from paigow.record import LoggedStep, Record, read_record
from paigow.rules import RuleSet
from paigow.settlement import approvals_needed, settle
from payouts import days, ledger
from payouts.models import Booking, Tray
from tables.live import admission, bars, buy_ins, held_prizes, readings, seating, summary
from tables.models import Round, Step, Table, stored_rules
from tables.rounds import booking, round_ids
from tables.rounds.rule_versions import store_rules

OPEN = "open"
APPROVED_BY = "approved_by"
SENT_BY = "sent_by"  # the relief who sent a step that was left waiting on the tablet
SEEN = "seen"  # the version that a tablet last had, when its slip step came from behind
READINGS = "readings"  # what the server itself read from the camera's pictures


class StepRequest(NamedTuple):
    """A step as it is sent. The sender makes `id`, and states the `version` that it saw."""

    kind: str
    id: str
    version: int | None
    move: Document
    approver: Staff | None = None
    entered_by: str | None = None  # for a step that has waited on a tablet


def create_table(code: str, rules: RuleSet, by: str = "", **fields: object) -> Table:
    with locks.locked_transaction(code):
        if Table.objects.filter(code__iexact=code).exists():
            raise Conflict("table-exists", f"There is already a table {code}.")
        table = Table.objects.create(code=code, rules_id=store_rules(rules, by), **fields)
        Tray.objects.create(table=code)
        opening = Opening(number=0, rules=rules.digest, depth=cast(Depth, table.depth), draw=0)
        _write(table, [_open_round(table, machine.begin("", opening, rules), by, next_round=True)])
    return table


def change_table(code: str, by: str, rules: RuleSet | None = None, **fields: object) -> Table:
    """New rules or a new depth apply at once to a round that is not under way, else to the next."""
    with locks.locked_transaction(code):
        if rules:
            fields["rules_id"] = store_rules(rules, by)
        Table.objects.filter(code=code).update(**fields)
        table = Table.objects.get(code=code)
        felt = felt_of(table)
        changed = (felt.opening.rules, felt.opening.depth) != (table.rules_id, table.depth)
        # Seated players have made this round's bets under the old limits.
        changed |= felt.opening.posted != table.posted and not felt.seats
        under_way = felt.stage != "bets" or felt.banker or felt.offers or felt.evidence.flags
        if changed and not (under_way or felt.evidence.cards_seen):
            _write(table, [_open_round(table, felt, by, next_round=False)])
    return table


def felt_of(table: Table) -> Felt:
    return _replay(table).felt


class Taken(NamedTuple):
    table: Table
    felt: Felt
    version: int  # the table's, just after this step; for a retry, as it was then


def take_step(code: str, sender: Staff, request: StepRequest) -> Taken:
    try:
        with locks.locked_transaction(code):
            return _take(Table.get(code), sender, request)
    except bars.Barred as barred:
        bars.call_the_pit(code, barred.player, sender.username)
        raise
    except IntegrityError:
        # Another table, under its own lock, took this id at the same moment.
        if Step.objects.filter(pk=request.id).exists():
            raise Conflict(
                "step-id-taken", f"id: {request.id} was used for a different step"
            ) from None
        raise


def _take(table: Table, sender: Staff, request: StepRequest) -> Taken:
    data, (steps, before) = request.move.to_json(), _replay(table)
    if (version := _already_taken(table, request, data)) is not None:
        return Taken(table, before, version)
    by = admission.admit(
        table,
        before,
        steps,
        sender,
        request.move,
        version=request.version,
        entered_by=request.entered_by,
    )
    bars.check(before, request.move)
    if request.approver:
        data[APPROVED_BY] = request.approver.username
    if by != sender.username:
        data[SENT_BY] = sender.username
    if isinstance(request.move, moves.FinishOnPaper) and request.version not in (
        None,
        table.version,
    ):
        data[SEEN] = request.version
    if read := readings.to_seal(table, before, steps, request.move):
        data[READINGS] = read
    step = _next_step(table, request.id, request.kind, data, by)
    felt = machine.apply(before, request.move, _stamp(step))
    if isinstance(request.move, moves.SetWager):
        limits.check_most_payable(felt)
    if table.dealer_id is None or isinstance(request.move, moves.Handover):
        table.dealer = sender
    table.seen_at = step.at
    seating.follow(table.code, before.seats, felt.seats, step.at)
    felt = _book(table, felt, [*steps, step], request.move, booked=before.stage == "settled")
    return Taken(table, felt, table.version)


def call_floor(code: str) -> None:
    with locks.locked_transaction(code):
        Table.objects.filter(code=code, called_at=None).update(called_at=timezone.now())


def skip_booked_round(table: Table, by: str) -> None:
    """The open round came in by another route, such as its paper slip: move on without it."""
    felt = machine.apply(
        felt_of(table), moves.FinishOnPaper(), Stamp(table.version, timezone.now())
    )
    _write(table, [_open_round(table, felt, by, next_round=True)])


def _already_taken(table: Table, request: StepRequest, data: Json) -> int | None:
    earlier = sql.get(Step, request.id)
    if earlier is None:
        return None
    if (earlier.table_id, earlier.kind, _said(earlier)) != (table.code, request.kind, data):
        raise Conflict("step-id-taken", f"id: {request.id} was used for a different step")
    return Step.objects.filter(chain=earlier.chain, link=earlier.link).latest("number").number


def _book(table: Table, felt: Felt, steps: list[Step], move: Document, *, booked: bool) -> Felt:
    """Writes the last of `steps` with whatever it books, and returns the felt that follows."""
    step = steps[-1]
    rows = [step, _open_round(table, felt, step.by, next_round=True)] if felt.is_over else [step]
    if isinstance(move, moves.Settle) or felt.stage == "void":
        settled = booking.prepare(_record(felt, steps), felt.rules, live=True)
        booking.book(settled, Round.Source.TABLET, paid=felt.is_over, rows=rows)
    elif felt.stage == "paid":
        _confirm(felt, steps, rows)
        if isinstance(move, moves.Pay) and move.hold_taxable:
            held_prizes.hold(felt, step)
    elif isinstance(move, moves.BuyIn):
        buy_ins.book(felt, move, step, step.data.get(APPROVED_BY))
    elif felt.stage == "slip" and not booked:
        slip = _slip_booking(table, felt, step)
        ledger.post(table.code, f"round {felt.round_id}", [ledger.Posting(slip)], rows)
    else:
        chain.seal(table.code, f"round {felt.round_id}", rows)
    following = felt_after(rows[1:]) if felt.is_over else felt
    _save(table, following)
    return following


def _confirm(felt: Felt, steps: list[Step], rows: Sequence[Step]) -> None:
    round, now = sql.one(Round, felt.round_id), _record(felt, steps)
    changes = {name: getattr(now, name) for name in ("bank", "hands", "approvals", "steps")}
    record = read_record(round.record).model_copy(update=changes)
    if "payout" in approvals_needed(record, settle(record, felt.rules), felt.rules):
        raise NotAllowed("approval-needed", "A payout this large needs a pit boss's PIN.")
    booking.confirm_payment(round, record, steps[-1].by, steps[-1].at, rows)


def _slip_booking(table: Table, felt: Felt, step: Step) -> Booking:
    """Tells the books to expect this round, so that closing the day asks after it."""
    house = House.get()
    today = days.gaming_day(step.at, house)
    return Booking(
        event=Booking.Event.SLIP,
        round_id=felt.round_id,
        at=step.at,
        day=days.open_day(today, house),
        played_on=today,
        table=table.code,
        dealer=step.by,
    )


def _record(felt: Felt, steps: list[Step]) -> Record:
    last = steps[-1]
    # A buy-in is no part of a round, and a record goes to people who must not see it.
    steps = [step for step in steps if step.kind != buy_ins.STEP]
    # A relief is never refused, but a record holds 500 steps. Each names its own dealer anyway.
    log = tuple(
        LoggedStep(kind=step.kind, at=step.at, by=step.by or None, data=step.data)
        for index, step in enumerate(steps)
        if step.kind != OPEN and (index < admission.MAX_STEPS or step.kind != "handover")
    )
    known = {"table": last.table_id, "dealer": last.by, "at": last.at, "steps": log}
    return endings.record_of(felt).model_copy(update=known)


def _open_round(table: Table, felt: Felt, by: str, *, next_round: bool) -> Step:
    number = felt.opening.number
    while next_round:
        number += 1
        table.round_id = round_ids.of_tablet(table.code, number)
        next_round = round_ids.find(table.round_id, table.code) is not None
    depth = cast(Depth, table.depth)
    opening = endings.carry_over(felt, number, table.rule_set, depth, secrets.randbits(40))
    opening = posted_limits.carry_over(felt, opening, table.posted, table.rule_set)
    step = _next_step(table, uuid.uuid4().hex, OPEN, opening.to_json(), by)
    seating.follow(table.code, felt.seats, opening.seats, step.at)  # new rules can have fewer seats
    return step


def _next_step(table: Table, step_id: str, kind: str, data: Json, by: str) -> Step:
    table.version += 1
    return Step(
        id=step_id,
        table=table,
        number=table.version,
        round_id=table.round_id,
        kind=kind,
        data=data,
        by=by,
        at=timezone.now(),
    )


def _write(table: Table, steps: list[Step]) -> None:
    chain.seal(table.code, f"round {table.round_id}", steps)
    _save(table, felt_after(steps))


def _save(table: Table, felt: Felt) -> None:
    table.summary = summary.of(felt)
    sql.update([table], "version", "round_id", "dealer", "seen_at", "summary")


class _Replayed(NamedTuple):
    steps: list[Step]
    felt: Felt


_last_replayed: dict[str, _Replayed] = {}  # by table


def _replay(table: Table) -> _Replayed:
    """The open round. Steps are only ever added, so it goes on from this process's last replay."""
    known = _last_replayed.get(table.code)
    if known and (newer := _steps_after(table, known.steps[-1])) is not None:
        replayed = _Replayed(known.steps + newer, reduce(_after, newer, known.felt))
    else:
        steps = _open_steps(table)
        replayed = _Replayed(steps, felt_after(steps))
    _last_replayed[table.code] = replayed
    return replayed


def _steps_after(table: Table, step: Step) -> list[Step] | None:
    """None unless `step` stands in the open round: it may be older, or have been rolled back."""
    if step.round_id != table.round_id:
        return None
    clause = "WHERE table_id = %s AND number BETWEEN %s AND %s ORDER BY number"
    found = sql.select(Step, clause, table.code, step.number, table.version)
    return found[1:] if found and (found[0].id, found[0].at) == (step.id, step.at) else None


def _open_steps(table: Table) -> list[Step]:
    steps = sql.select(Step, "WHERE table_id = %s AND round_id = %s", table.code, table.round_id)
    return sorted((step for step in steps if step.number <= table.version), key=lambda s: s.number)


def felt_after(steps: Sequence[Step]) -> Felt:
    """A round as it stood after these, its first steps."""
    start = max(index for index, step in enumerate(steps) if step.kind == OPEN)
    *_, felt = felts_after_each(steps[start:])
    return felt


def felts_after_each(steps: Sequence[Step]) -> Iterator[Felt]:
    """The first of `steps` opens a round."""
    return accumulate(steps[1:], _after, initial=_begun(steps[0])) if steps else iter(())


def _begun(step: Step) -> Felt:
    opening = Opening.read(step.data)
    return machine.begin(step.round_id, opening, stored_rules(opening.rules))


def _after(felt: Felt, step: Step) -> Felt:
    if step.kind == OPEN:
        return _begun(step)
    return machine.apply(felt, moves.KINDS[step.kind].read(_said(step)), _stamp(step))


def rules_dealt_by(steps: Sequence[Step]) -> RuleSet:
    """A round's rules as its tablet had them. Any published during an outage never reached it."""
    seen = next((step.data[SEEN] for step in steps if SEEN in step.data), steps[-1].number)
    return felt_after([steps[0], *(step for step in steps[1:] if step.number <= seen)]).rules


def _said(step: Step) -> Json:
    added = (APPROVED_BY, SENT_BY, SEEN, READINGS)
    return {name: value for name, value in step.data.items() if name not in added}


def _stamp(step: Step) -> Stamp:
    read = tuple(map(Reading.read, step.data.get(READINGS, ())))
    return Stamp(step.number, step.at, step.data.get(APPROVED_BY), step.by, read)
