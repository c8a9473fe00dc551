"""Database triggers that refuse to change or delete history.

They are made after each migration, not in one, because SQLite drops a table's triggers whenever a
migration rebuilds it.
"""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

from payouts.chain import sealed_models
from payouts.models import Link

_REFUSAL = "history cannot be changed or deleted"
_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION chung_refuse() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE EXCEPTION '{_REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END $$
"""


def missing(alias: str = DEFAULT_DB_ALIAS) -> list[str]:
    """The names of the triggers that should be in force and are not."""
    connection = connections[alias]
    query = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
    if connection.vendor == "postgresql":
        query = "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A')"
    with connection.cursor() as cursor:
        cursor.execute(query)
        present = {name for (name,) in cursor.fetchall()}
    return [name for name in _wanted(connection) if name not in present]


def install(alias: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[alias]
    wanted = _wanted(connection)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_FUNCTION)
        for name in missing(alias):
            table, action = wanted[name]
            when = f"TRIGGER {name} BEFORE {action} ON {table}"
            if connection.vendor == "postgresql":
                cursor.execute(f"CREATE OR REPLACE {when} EXECUTE FUNCTION chung_refuse()")
            else:
                cursor.execute(f"CREATE {when} BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END")


def remove(alias: str = DEFAULT_DB_ALIAS) -> None:
    """Only for replacing a whole database. Call `install` afterwards."""
    connection = connections[alias]
    with connection.cursor() as cursor:
        for name, (table, _) in _wanted(connection).items():
            on = f" ON {table}" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TRIGGER IF EXISTS {name}{on}")


def after_migration(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    install(using)


def _wanted(connection: BaseDatabaseWrapper) -> dict[str, tuple[str, str]]:
    history = {Link._meta.db_table, *(model._meta.db_table for model in sealed_models())}
    actions = ["update", "delete", *(["truncate"] if connection.vendor == "postgresql" else [])]
    return {
        f"{table}_no_{action}": (table, action)
        for table in sorted(history & set(connection.introspection.table_names()))
        for action in actions
    }
