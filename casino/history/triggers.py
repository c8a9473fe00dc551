"""Database triggers that refuse to change or delete history.

They are made after each migration, not in one, because SQLite drops a table's triggers whenever a
migration rebuilds it.
"""

import logging
from typing import Any, Final

from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from casino.db import locks
from casino.history import chain, keyring
from casino.history.models import Link

logger = logging.getLogger(__name__)

# The subject of the link that records a repair.
PUT_BACK: Final = "triggers put back"

_REFUSAL = "history cannot be changed or deleted"
_BODY = f"BEGIN RAISE EXCEPTION '{_REFUSAL}' USING ERRCODE = 'integrity_constraint_violation'; END"
# Enabled, with no condition or list of columns, and calling the function as it was written.
_IN_FORCE = """
    SELECT tgname, relname, tgtype FROM pg_trigger
    JOIN pg_class ON pg_class.oid = tgrelid JOIN pg_proc ON pg_proc.oid = tgfoid
    WHERE tgenabled IN ('O', 'A') AND tgqual IS NULL AND tgattr = '' AND prosrc = %s
    AND pg_table_is_visible(tgrelid)
"""
# pg_trigger.tgtype, for BEFORE each statement.
_TYPES = {"delete": 2 | 8, "update": 2 | 16, "truncate": 2 | 32}


def missing(alias: str = DEFAULT_DB_ALIAS) -> list[str]:
    """The names of the triggers that should be in force, and are absent, disabled or altered."""
    connection = connections[alias]
    wanted = _wanted(connection).items()
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_IN_FORCE, [_BODY])
            found = set(cursor.fetchall())
            return [name for name, (table, on) in wanted if (name, table, _TYPES[on]) not in found]
        cursor.execute("SELECT sql FROM sqlite_master WHERE type = 'trigger'")
        found = set(cursor.fetchall())
        return [name for name, what in wanted if (_create(connection, name, *what),) not in found]


def install(alias: str = DEFAULT_DB_ALIAS) -> None:
    connection = connections[alias]
    if not (names := missing(alias)):
        return
    wanted = _wanted(connection)
    with transaction.atomic(alias), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "CREATE OR REPLACE FUNCTION chung_refuse() RETURNS trigger "
                f"LANGUAGE plpgsql AS $${_BODY}$$"
            )
        for name in names:
            cursor.execute(_drop(connection, name, wanted[name][0]))
            cursor.execute(_create(connection, name, *wanted[name]))


def remove(alias: str = DEFAULT_DB_ALIAS) -> None:
    """Only for replacing a whole database. Call `install` afterwards."""
    connection = connections[alias]
    with connection.cursor() as cursor:
        for name, (table, _) in _wanted(connection).items():
            cursor.execute(_drop(connection, name, table))


def after_migration(using: str = DEFAULT_DB_ALIAS, **signal: Any) -> None:
    install(using)


def check_at_start() -> None:
    """Logs what is wrong with the key. Puts back any trigger, and records that it had to."""
    if trouble := keyring.problem():
        logger.error(trouble)
    if not missing():
        return
    with locks.locked_transaction(closing_day=True):
        # Another server process may have got here first.
        if names := missing():
            install()
            chain.seal(chain.PROPERTY, f"{PUT_BACK}: {', '.join(names)}", [])
            logger.error("History was unguarded. Run verify. Put back: %s", ", ".join(names))


def _create(connection: BaseDatabaseWrapper, name: str, table: str, action: str) -> str:
    start = f"CREATE TRIGGER {name} BEFORE {action} ON {table}"
    if connection.vendor == "postgresql":
        return f"{start} EXECUTE FUNCTION chung_refuse()"
    return f"{start} BEGIN SELECT RAISE(ABORT, '{_REFUSAL}'); END"


def _drop(connection: BaseDatabaseWrapper, name: str, table: str) -> str:
    on = f" ON {table}" if connection.vendor == "postgresql" else ""
    return f"DROP TRIGGER IF EXISTS {name}{on}"


def _wanted(connection: BaseDatabaseWrapper) -> dict[str, tuple[str, str]]:
    history = {Link._meta.db_table, *(model._meta.db_table for model in chain.sealed_models())}
    actions = ["update", "delete", *(["truncate"] if connection.vendor == "postgresql" else [])]
    return {
        f"{table}_no_{action}": (table, action)
        for table in sorted(history & set(connection.introspection.table_names()))
        for action in actions
    }
