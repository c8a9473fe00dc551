"""Checks that seats, hands, wagers and bank turns are what history gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, TypeAlias

from django.db.models import Exists, Model, OuterRef

from integrity import rebuilding
from integrity.verify.report import MAX_LISTED, Verification
from tables.models import Round, Seat, Table
from tables.rounds import derived_rows, seats
from tables.rounds.records import Version

# Each row's values, by model.
Stored: TypeAlias = dict[type[Model], Counter[tuple[Any, ...]]]

_REMEDY = "(if history is sound, rebuild mends this)"


def stored_for(round_ids: list[str]) -> dict[str, Stored]:
    found: dict[str, Stored] = defaultdict(lambda: defaultdict(Counter))
    for model in derived_rows.MODELS:
        rows = model.objects.filter(round__in=round_ids)
        for values in rows.values_list("round", *_columns(model)):
            found[values[0]][model][values[1:]] += 1
    return found


def faults(stored: Stored, versions: Sequence[Version], *, paid: bool) -> Iterator[str]:
    due = derived_rows.of(versions, paid=paid)
    for model in derived_rows.MODELS:
        if stored[model] != _values(model, (row for row in due if type(row) is model)):
            yield f"its {model._meta.verbose_name_plural} do not match its record {_REMEDY}"


def check_none_is_stray(report: Verification) -> None:
    booked = Exists(Round.objects.filter(pk=OuterRef("round")))
    for model in derived_rows.MODELS:
        strays = model.objects.filter(~booked).order_by("round_id").values_list("round", flat=True)
        for round_id in strays.distinct()[:MAX_LISTED]:
            what = f"it has {model._meta.verbose_name_plural}, but is not in history"
            report.add(f"round {round_id}", what, round_id=str(round_id))


def check_seats(report: Verification) -> None:
    codes = set(Table.objects.values_list("code", flat=True))
    for table in sorted(codes.union(Seat.objects.values_list("table", flat=True).distinct())):
        due = _values(Seat, rebuilding.tablet_seats(table))
        for day in rebuilding.days_of_whole_rounds(table):
            due.update(_values(Seat, seats.of_day(table, day)))
        if Counter(Seat.objects.filter(table=table).values_list(*_columns(Seat))) != due:
            report.add(f"table {table}", f"its seats do not match its steps and rounds {_REMEDY}")


def _values(model: type[Model], rows: Iterable[Model]) -> Counter[tuple[Any, ...]]:
    return Counter(map(attrgetter(*_columns(model)), rows))


@cache
def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.concrete_fields if not field.primary_key]
