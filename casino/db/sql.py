"""Plain SQL, for the few statements that every step, poll and booking runs.

The ORM takes several times longer to build one of these than the database takes to run it. These
give and take ordinary model instances. Anywhere else, use the ORM.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Final, NamedTuple, TypeAlias, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models
from pydantic_core import to_json

M = TypeVar("M", bound=models.Model)
# By model, each row as the database takes it: a list of values, or for PostgreSQL a JSON object.
Packed: TypeAlias = dict[type[models.Model], list[Any]]
# A number that is not known yet. No stored value can be a NaN, so none is spelt like it.
BLANK: Final[Any] = math.nan

# Columns whose values either database takes as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)


def select(model: type[M], clause: str, *values: Any) -> list[M]:
    """The rows that `clause`, such as "WHERE code = %s", picks. It must be a constant."""
    connection = connections[DEFAULT_DB_ALIAS]
    plan = _plan(model, connection.vendor)
    adapt = connection.ops.adapt_datetimefield_value
    given = [adapt(value) if isinstance(value, datetime) else value for value in values]
    with connection.cursor() as cursor:
        cursor.execute(f"{plan.select} {clause}", given)
        rows = [list(row) for row in cursor.fetchall()]
    for row in rows:
        for index, column, convert in plan.converters:
            row[index] = convert(row[index], column, connection)
    return [model.from_db(connection.alias, plan.names, row) for row in rows]


def get(model: type[M], pk: object) -> M | None:
    """The row with this primary key, which is text or a number."""
    return next(iter(select(model, f'WHERE "{model._meta.pk.column}" = %s', pk)), None)


def one(model: type[M], pk: object) -> M:
    """As `get`, for a row that must be there."""
    if row := get(model, pk):
        return row
    raise model.DoesNotExist(pk)  # type: ignore[attr-defined]


def update(rows: Sequence[models.Model], *names: str) -> None:
    """As `save(update_fields=names)` of each row. They must all have the same values for those."""
    connection, meta = connections[DEFAULT_DB_ALIAS], rows[0]._meta
    fields = [field for field in meta.concrete_fields if field.name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [f.get_db_prep_save(getattr(rows[0], f.attname), connection) for f in fields]
    values += (meta.pk.get_db_prep_save(row.pk, connection) for row in rows)
    which = f'"{meta.pk.column}" IN ({", ".join(["%s"] * len(rows))})'
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {meta.db_table} SET {changes} WHERE {which}", values)


def pack(rows: Iterable[models.Model]) -> Packed:
    """All that `insert` can do before it has the database. The result is quick to pickle."""
    connection = connections[DEFAULT_DB_ALIAS]
    as_json = connection.vendor == "postgresql"
    packed: Packed = {}
    for model, alike in groupby(rows, type):
        plan, batch = _plan(model, connection.vendor), packed.setdefault(model, [])
        for row in alike:
            values = list(plan.values_of(row))
            for index, adapt in plan.adapters:
                if values[index] is not None:
                    values[index] = adapt(values[index], connection, True)
            batch.append(
                to_json(dict(zip(plan.columns, values, strict=True))).decode()
                if as_json
                else values
            )
    return packed


def filled(packed: Packed, column: str, number: int) -> Packed:
    """With `number` in a column that was packed as `BLANK`."""
    vendor = connections[DEFAULT_DB_ALIAS].vendor
    if vendor == "postgresql":
        return {model: filled_json(rows, column, number) for model, rows in packed.items()}
    for model, rows in packed.items():
        place = _plan(model, vendor).columns.index(column)
        for values in rows:
            values[place] = number
    return packed


def filled_json(rows: Iterable[str], key: str, number: int) -> list[str]:
    blank, given = f'"{key}":NaN', f'"{key}":{number}'
    return [row.replace(blank, given) for row in rows]


def insert(packed: Packed) -> dict[type[models.Model], Sequence[int]]:
    """As `bulk_create`, for any models. Gives their automatic ids. Call it in a transaction."""
    connection = connections[DEFAULT_DB_ALIAS]
    plans = {model: _plan(model, connection.vendor) for model in packed}
    ids: dict[type[models.Model], Sequence[int]] = {}
    with connection.cursor() as cursor:
        if packed and connection.vendor == "postgresql":
            # One trip, with one JSON parameter for each model.
            each = [f"[{','.join(rows)}]" for rows in packed.values()]
            cursor.execute("; ".join(plan.insert for plan in plans.values()), each)
            for model in packed:
                ids[model] = [new_id for (new_id,) in cursor.fetchall()]
                cursor.nextset()
            return ids
        for model, rows in packed.items():
            cursor.executemany(plans[model].insert, rows)
            # Ids count up, and the transaction keeps any other writer from coming between.
            (last,) = connection.connection.execute("SELECT last_insert_rowid()").fetchone()
            ids[model] = range(last - len(rows) + 1, last + 1)
    return ids


class _Plan(NamedTuple):
    select: str
    names: list[str]
    converters: list[tuple[int, Any, Any]]  # a column's place, the column, and a function
    insert: str
    columns: list[str]  # those that are inserted: all but an automatic id
    values_of: Callable[[models.Model], tuple[Any, ...]]
    adapters: list[tuple[int, Callable[..., Any]]]  # for the columns that are not plain, by place


@cache
def _plan(model: type[models.Model], vendor: str) -> _Plan:
    connection, meta = connections[DEFAULT_DB_ALIAS], model._meta
    table, fields = meta.db_table, list(meta.concrete_fields)
    converters = [
        (index, column, convert)
        for index, column in enumerate(field.get_col(table) for field in fields)
        for convert in (
            *connection.ops.get_db_converters(column),
            *column.get_db_converters(connection),
        )
    ]
    given = [field for field in fields if field is not meta.auto_field]
    every, columns = (", ".join(f'"{field.column}"' for field in each) for each in (fields, given))
    source = f"VALUES ({', '.join(['%s'] * len(given))})"
    if vendor == "postgresql":
        rows = f"jsonb_populate_recordset(NULL::{table}, %s)"
        source = f'SELECT {columns} FROM {rows} RETURNING "{meta.pk.column}"'
    return _Plan(
        select=f"SELECT {every} FROM {table}",
        names=[field.attname for field in fields],
        converters=converters,
        insert=f"INSERT INTO {table} ({columns}) {source}",
        columns=[field.column for field in given],
        values_of=attrgetter(*(field.attname for field in given)),
        adapters=[(at, adapt) for at, f in enumerate(given) if (adapt := _adapter(f, vendor))],
    )


def _adapter(field: "models.Field[Any, Any]", vendor: str) -> Callable[..., Any] | None:
    held = field.target_field if isinstance(field, models.ForeignKey) else field
    if held.choices and isinstance(held, models.CharField):
        return _text  # a member of an enumeration is slow to pickle, and to bind
    if isinstance(held, _PLAIN):
        return None
    if vendor != "postgresql":
        return held.get_db_prep_value
    # As text, a time or a UUID is what its column expects.
    return None if isinstance(held, models.JSONField) else _text


def _text(value: object, *_: object) -> str:
    return str.__str__(value) if isinstance(value, str) else str(value)
