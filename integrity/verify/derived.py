"""Checks that seats, hands, wagers and bank turns are what history gives."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Any, TypeAlias

from django.db.models import Exists, Model, OuterRef, QuerySet

from integrity import rebuilding
from integrity.verify.crew import Part
from integrity.verify.report import MAX_LISTED, Verification
from integrity.verify.scope import Scope
from tables.live import play
from tables.models import Round, Seat, Step, Table
from tables.rounds import derived_rows, seats
from tables.rounds.records import Version

Rows: TypeAlias = list[tuple[Any, ...]]  # each row's values
Stored: TypeAlias = dict[type[Model], Rows]

_REMEDY = "(if history is sound, rebuild mends this)"
_SEATS_DIFFER = f"its seats do not match its steps and rounds {_REMEDY}"


def stored_for(round_ids: list[str]) -> dict[str, Stored]:
    found: dict[str, Stored] = defaultdict(lambda: defaultdict(list))
    for model in derived_rows.MODELS:
        rows = model.objects.filter(round__in=round_ids)
        of_round = _columns(model).index("round_id")
        for values in rows.values_list(*_columns(model)):
            found[values[of_round]][model].append(values)
    return found


def faults(stored: Stored, versions: Sequence[Version], *, paid: bool) -> Iterator[str]:
    due: Stored = defaultdict(list)
    for row in derived_rows.of(versions, paid=paid):
        due[type(row)].append(_getter(type(row))(row))
    for model in derived_rows.MODELS:
        if not alike(stored[model], due[model]):
            yield f"its {model._meta.verbose_name_plural} do not match its record {_REMEDY}"


def check_none_is_stray(report: Verification) -> None:
    booked = Exists(Round.objects.filter(pk=OuterRef("round")))
    for model in derived_rows.MODELS:
        strays = model.objects.filter(~booked).order_by("round_id").values_list("round", flat=True)
        for round_id in strays.distinct()[:MAX_LISTED]:
            what = f"it has {model._meta.verbose_name_plural}, but is not in history"
            report.add(f"round {round_id}", what, round_id=str(round_id))


def parts_for_seats(scope: Scope) -> Iterator[Part]:
    """A part for each table."""
    codes = set(Table.objects.values_list("code", flat=True))
    if scope.after is None:
        for table in sorted(codes.union(Seat.objects.values_list("table", flat=True).distinct())):
            yield Part("the seats", partial(check_seats, table=table))
    else:
        for table in sorted(codes.intersection(scope.after)):
            yield Part("the seats", partial(check_new_seats, table=table, scope=scope))


def check_seats(report: Verification, table: str) -> None:
    due = rebuilding.tablet_seats(table)
    due += seats.of_days(table, rebuilding.days_of_whole_rounds(table))
    _compare_seats(report, table, Seat.objects.filter(table=table), due)


def check_new_seats(report: Verification, table: str, scope: Scope) -> None:
    """The days that have new whole rounds, and whoever sat down in a round that is all new."""
    whole = scope.of_chain(Round.objects.exclude(source=Round.Source.TABLET), table)
    days = set(whole.values_list("day", flat=True))
    due = list(seats.of_days(table, days))
    _compare_seats(report, table, Seat.objects.filter(table=table, day__in=days), due)

    steps = scope.of_chain(Step.objects.all(), table)
    if opened := steps.filter(kind=play.OPEN).order_by("number").first():
        replayed = rebuilding.tablet_seats(table, from_step=opened.number)
        # Whoever was there as it opened had sat down earlier.
        if came := [seat for seat in replayed if seat.since != opened.at]:
            since = min(seat.since for seat in came)
            stored = Seat.objects.filter(table=table, day=None, since__gte=since)
            if Counter(_values(Seat, came)) - Counter(_values(Seat, stored)):
                report.add(f"table {table}", _SEATS_DIFFER)


def _compare_seats(
    report: Verification, table: str, stored: QuerySet[Seat], due: list[Seat]
) -> None:
    if not alike(list(stored.values_list(*_columns(Seat))), _values(Seat, due)):
        report.add(f"table {table}", _SEATS_DIFFER)


def alike(stored: Rows, due: Rows) -> bool:
    """Whether they are the same rows in any order. Most are in the same order, which is quick."""
    return stored == due or Counter(stored) == Counter(due)


def _values(model: type[Model], rows: Iterable[Model]) -> Rows:
    return list(map(_getter(model), rows))


@cache
def _getter(model: type[Model]) -> Callable[[Model], tuple[Any, ...]]:
    return attrgetter(*_columns(model))


@cache
def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if not field.primary_key]
