"""Makes the rows of `tables.models.derived` again, from sealed history."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from itertools import groupby
from operator import attrgetter
from typing import Any, Final

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import QuerySet

from casino.db import locks, sql
from integrity.unreadable import UNREADABLE
from tables.live import play, seating, summary
from tables.models import PlayedHand, Round, Seat, Step, Table
from tables.rounds import derived_rows, records, seats

_BATCH: Final = 200
_SEATING_KINDS: Final = {play.OPEN, "seat", "wager", "leave", "move", "undo"}


def after_migration(**signal: Any) -> None:
    """Fills the rows for a house that has none, such as one from an earlier release.

    This needs the engine and today's models, so it waits until every migration has been applied.
    """
    if PlayedHand._meta.db_table not in connection.introspection.table_names():
        return
    if not Table.objects.exists():
        return
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if PlayedHand.objects.exists():
        _sum_up(Table.objects.filter(summary__isnull=True))
    else:
        rebuild()


def rebuild() -> int:
    """Returns how many rounds were read. Damaged history is passed over, for `verify` to name."""
    with locks.locked_transaction(closing_day=True):
        for model in (*derived_rows.MODELS, Seat):
            model.objects.all().delete()
        ids, rebuilt = Round.objects.order_by("pk").values_list("pk", flat=True), 0
        batch = list(ids[:_BATCH])
        while batch:
            rebuilt += _fill(batch)
            batch = list(ids.filter(pk__gt=batch[-1])[:_BATCH])
        for table in Table.objects.values_list("code", flat=True):
            at_tablet: list[Seat] = []
            with suppress(*UNREADABLE):
                at_tablet = tablet_seats(table)
            Seat.objects.bulk_create(at_tablet, _BATCH)
            for day in days_of_whole_rounds(table):
                seats.redo_day(table, day)
        _sum_up(Table.objects.all())
    return rebuilt


def _sum_up(tables: QuerySet[Table]) -> None:
    for table in tables:
        with suppress(*UNREADABLE):
            table.summary = summary.of(play.felt_of(table))
            table.save(update_fields=["summary"])


def _fill(ids: list[str]) -> int:
    rows: list[derived_rows.Row] = []
    try:
        for round in records.with_history(Round.objects.filter(pk__in=ids)):
            rows += derived_rows.of(records.versions(round), paid=hasattr(round, "payment"))
    except UNREADABLE:
        return sum(_fill([one]) for one in ids) if len(ids) > 1 else 0
    sql.insert(sql.pack(rows))
    return len(ids)


def days_of_whole_rounds(table: str) -> list[date]:
    rounds = Round.objects.filter(table=table).exclude(source=Round.Source.TABLET)
    return list(rounds.order_by("day").values_list("day", flat=True).distinct())


def tablet_seats(table: str, from_step: int = 0) -> list[Seat]:
    """`from_step` is the number of a step that opens a round."""
    steps = Step.objects.filter(table=table, number__gte=from_step)
    return seating.seats_of(table, _seatings(steps))


def _seatings(steps: QuerySet[Step]) -> Iterator[tuple[datetime, seating.Places]]:
    for _, of_round in groupby(steps.order_by("number").iterator(), attrgetter("round_id")):
        its_steps = list(of_round)
        # Most of a round is its cards, which need not be replayed.
        while its_steps and its_steps[-1].kind not in _SEATING_KINDS:
            its_steps.pop()
        for step, felt in zip(its_steps, play.felts_after_each(its_steps), strict=True):
            yield step.at, felt.seats
