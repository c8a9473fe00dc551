"""Puts a backup in place of whatever the database holds, in one transaction.

The tables are built as the backup's release had them, filled, and then migrated like any others.
"""

import shutil
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from casino import house, time_zone
from casino.db import locks
from casino.history import triggers
from casino.models import Clock
from integrity.backups import archive
from integrity.backups.archive import Contents, Manifest
from paigow.errors import BadInput

_BATCH = 500


def check_fits(zipped: ZipFile, manifest: Manifest) -> None:
    """Refuses, before anything is changed, a house that could not then be opened here."""
    house.check_encoding()
    if contents := manifest.tables.get(Clock._meta.db_table):
        for row in archive.read_rows(zipped, Clock._meta.db_table):
            time_zone.check_agrees(dict(zip(contents.columns, row, strict=True))["time_zone"])


def restore(zipped: ZipFile, manifest: Manifest) -> None:
    models = archive.models_at(manifest.migrations)
    for table, contents in manifest.tables.items():
        fields = models[table]._meta.concrete_fields if table in models else ()
        if {field.attname for field in fields} != set(contents.columns):
            raise BadInput(
                "backup-damaged", f"the backup's {table} table is not as its migrations describe it"
            )
    # SQLite can only stop checking references outside a transaction. They are checked at its end.
    with connection.constraint_checks_disabled(), transaction.atomic():
        locks.hold_schema()
        _drop_tables()
        _build_tables(manifest.migrations)
        try:
            for table, contents in manifest.tables.items():
                _fill(zipped, models[table], contents)
            connection.check_constraints()
        except (DataError, IntegrityError, TypeError, ValidationError, ValueError) as error:
            raise BadInput(
                "backup-damaged", f"the backup's rows cannot be restored: {error}"
            ) from None
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
                cursor.execute(statement)
            if connection.vendor == "postgresql":
                # Or queries would be planned for empty tables, until it got round to this itself.
                cursor.execute("ANALYZE")
        triggers.install()
        for name in manifest.exports:
            _unpack(zipped, name)
    house.ready_database()


def _drop_tables() -> None:
    """Chung's own, of any release. Another program's tables in the same database stay."""
    ours = tuple(f"{app.label}_" for app in apps.get_app_configs())
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith((*ours, "django_")):
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _build_tables(migrations: archive.Migrations) -> None:
    executor = MigrationExecutor(connection)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in whole if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan=plan)
    if connection.vendor == "postgresql":
        # A migration that adds a reference has it checked at once for the rest of its transaction.
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _fill(zipped: ZipFile, model: type[Model], contents: Contents) -> None:
    """Plain inserts, since saving a model would stamp new times on it."""
    quote, table = connection.ops.quote_name, model._meta.db_table
    by_name = {field.attname: field for field in model._meta.concrete_fields}
    fields = [by_name[name] for name in contents.columns]
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    count = 0
    with connection.cursor() as cursor:
        database = cursor.db
        rows = (
            [
                field.get_db_prep_save(field.to_python(value), database)
                for field, value in zip(fields, row, strict=True)
            ]
            for row in archive.read_rows(zipped, table)
        )
        # A migration may have added rows, which the backup has too.
        cursor.execute(f"DELETE FROM {quote(table)}")
        while batch := list(islice(rows, _BATCH)):
            cursor.executemany(insert, batch)
            count += len(batch)
    if count != contents.rows:
        raise BadInput(
            "backup-damaged", f"{table} has {count} rows, and should have {contents.rows}"
        )


def _unpack(zipped: ZipFile, name: str) -> None:
    target = Path(settings.CHUNG_DATA, archive.EXPORTS, name)
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipped.open(archive.EXPORTS + name) as source, target.open("wb") as output:
        shutil.copyfileobj(source, output)
