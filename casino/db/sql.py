"""Plain SQL, for the few statements that every step, poll and booking runs.

The ORM takes several times longer to build one of these than the database takes to run it. These
give and take ordinary model instances. Anywhere else, use the ORM.
"""

import json
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections, models

M = TypeVar("M", bound=models.Model)

# Columns whose values SQLite takes as they are.
_PLAIN = (models.CharField, models.TextField, models.IntegerField, models.BooleanField)
_to_json = json.JSONEncoder(default=str).encode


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


def update(row: models.Model, *names: str) -> None:
    """As `row.save(update_fields=names)`."""
    connection, meta = connections[DEFAULT_DB_ALIAS], row._meta
    fields = [*(field for field in meta.concrete_fields if field.name in names), meta.pk]
    *changes, key = (f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {meta.db_table} SET {', '.join(changes)} WHERE {key}", values)


def insert(rows: Sequence[models.Model]) -> None:
    """As `bulk_create`, for rows of any models. Call it in a transaction."""
    batches: dict[type[models.Model], list[models.Model]] = {}
    for row in rows:
        batches.setdefault(type(row), []).append(row)
    write = _write_at_once if connections[DEFAULT_DB_ALIAS].vendor == "postgresql" else _write_each
    if batches:
        write(list(batches.values()))


def _write_at_once(batches: Sequence[Sequence[models.Model]]) -> None:
    """One trip to PostgreSQL, with one JSON parameter for each batch."""
    plans = [_plan(type(batch[0]), "postgresql") for batch in batches]
    data = (
        [{field.column: getattr(row, field.attname) for field in plan.given} for row in batch]
        for plan, batch in zip(plans, batches, strict=True)
    )
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        # As text, a time or a UUID is what its column expects.
        cursor.execute("; ".join(plan.insert for plan in plans), list(map(_to_json, data)))
        for batch in batches:
            _give_ids(batch, [new_id for (new_id,) in cursor.fetchall()])
            cursor.nextset()


def _write_each(batches: Sequence[Sequence[models.Model]]) -> None:
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        for batch in batches:
            plan = _plan(type(batch[0]), "sqlite")
            cursor.executemany(plan.insert, [_for_sqlite(plan, row, connection) for row in batch])
            # Ids count up, and the transaction keeps any other writer from coming between.
            (last,) = connection.connection.execute("SELECT last_insert_rowid()").fetchone()
            _give_ids(batch, range(last - len(batch) + 1, last + 1))


def _give_ids(batch: Sequence[models.Model], ids: Sequence[int]) -> None:
    for row, new_id in zip(batch, ids, strict=True):
        if row._meta.auto_field:
            row.pk = new_id


class _Plan(NamedTuple):
    select: str
    names: list[str]
    converters: list[tuple[int, Any, Any]]  # a column's place, the column, and a function
    insert: str
    given: "list[models.Field[Any, Any]]"  # all but an automatic id
    given_names: list[str]
    to_adapt: "list[tuple[int, models.Field[Any, Any]]]"  # those that are not plain, by place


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
        given=given,
        given_names=[field.attname for field in given],
        to_adapt=[(index, field) for index, field in enumerate(given) if not _is_plain(field)],
    )


def _is_plain(field: "models.Field[Any, Any]") -> bool:
    return isinstance(field.target_field if isinstance(field, models.ForeignKey) else field, _PLAIN)


def _for_sqlite(plan: _Plan, row: models.Model, connection: Any) -> list[Any]:
    values = [getattr(row, name) for name in plan.given_names]
    for index, field in plan.to_adapt:
        values[index] = field.get_db_prep_save(values[index], connection)
    return values
