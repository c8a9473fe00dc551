"""Finding, making and opening the house that the environment names."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto

from django.apps import apps
from django.conf import settings
from django.core.files import locks as file_locks
from django.core.management import call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import QuerySet

from casino import data_folder, time_zone
from casino.db import locks
from paigow.errors import BadInput


class Use(Enum):
    """What a command does with the house."""

    NONE = auto()  # nothing, or it opens the house in a way of its own
    READS = auto()
    WRITES = auto()
    MAKES = auto()  # it writes, and starts a house if there is none


@contextmanager
def opened(use: Use) -> Iterator[None]:
    """The house, migrated and in its own time zone."""
    if use is Use.NONE:
        yield
        return
    if use is not Use.MAKES:
        require()
    with in_use():
        ready_database()
        time_zone.follow_the_house()
        is_new = not has_contents()
        if use is not Use.READS and not is_new and not time_zone.stored():
            time_zone.check_fits_the_books()
            # The machine's zone may be an accident of where this one command was run.
            if settings.CHUNG_TIME_ZONE:
                time_zone.adopt()
        yield
        if is_new and has_contents():
            time_zone.adopt()


def exists() -> bool:
    """Tables with nothing in them are no house, unless a server has been started on them."""
    return has_contents() or _has_rows("casino.Clock")


def require() -> None:
    if not exists():
        where = data_folder.sqlite_file() or f"the database {connection.settings_dict['NAME']}"
        raise BadInput(
            "no-house",
            f"there is no house in {where}: set CHUNG_DATA and DATABASE_URL as the server has "
            "them, or start a house with serve, restore or import_rounds --create",
        )


def has_contents() -> bool:
    """Whether replacing the database would lose anything. It may be of any release, or empty."""
    return _has_rows("casino.Staff", "casino.House", "payouts.Link")


@contextmanager
def in_use(*, alone: bool = False) -> Iterator[None]:
    """Marks the house as in use. With `alone`, refuses if any other process is using it."""
    data_folder.make_private()
    mode = file_locks.LOCK_EX if alone else file_locks.LOCK_SH
    with (
        (settings.CHUNG_DATA / "in-use.lock").open("a") as file,
        locks.connection_lock(exclusive=alone) as held,
    ):
        if held and file_locks.lock(file, mode | file_locks.LOCK_NB):
            yield
        elif alone:
            raise BadInput(
                "house-in-use",
                "the house is in use, so nothing was changed: "
                "stop its server, its workers and any other command first",
            )
        else:
            raise BadInput(
                "house-in-use",
                "the house is being restored or changed: try again when that is done",
            )


def ready_database() -> None:
    """Creates the database's tables, or brings them up to this release: all or nothing."""
    data_folder.make_private()
    with (settings.CHUNG_DATA / "migrate.lock").open("a") as turn:
        # SQLite does not wait its turn to set up a new file, so processes queue here.
        file_locks.lock(turn, file_locks.LOCK_EX)
        check_encoding()
        executor = MigrationExecutor(connection)
        data_folder.make_private()  # connecting may have made the file
        loader = executor.loader
        for app, name in loader.applied_migrations.keys() - loader.disk_migrations.keys():
            if app in loader.migrated_apps:
                raise BadInput(
                    "later-release", f"the database is from a later release: it has {app}.{name}"
                )
        if executor.migration_plan(loader.graph.leaf_nodes()):
            # SQLite can only alter tables with its foreign key checks off from the start.
            with connection.constraint_checks_disabled(), transaction.atomic():
                locks.hold_schema()
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def check_encoding() -> None:
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding != "UTF8":
        raise BadInput(
            "database-encoding",
            f"the database's encoding is {encoding}, which cannot hold every name. Make one with "
            "`createdb --encoding UTF8 --locale C --template template0 NAME`. "
            "If this one holds a house, backup it and restore into the new one",
        )


def _has_rows(*labels: str) -> bool:
    # Connecting would make the file.
    if (file := data_folder.sqlite_file()) and not file.exists():
        return False
    present = connection.introspection.table_names()
    models = map(apps.get_model, labels)
    return any(m._meta.db_table in present and QuerySet(m).exists() for m in models)
