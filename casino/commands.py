"""The base of Chung's management commands."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any

from django.conf import settings
from django.core.files import locks as file_locks
from django.core.management import BaseCommand, CommandError, call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from casino import locks
from casino.refusals import is_disk_full
from paigow.errors import BadInput


class ChungCommand(BaseCommand):
    """Turns a refusal into a message and exit status 1, and readies the database if needed."""

    needs_database = True
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                ready_database()
            return super().execute(*args, **options)
        except BadInput as error:
            raise CommandError(str(error)) from None
        except DatabaseError as error:
            cause = "its disk is full" if is_disk_full(error) else error
            raise CommandError(f"the database cannot be used: {cause}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(f"{error.filename or 'system'}: {error.strerror}") from None


def ready_database() -> None:
    """Creates the database's tables, or brings them up to this release: all or nothing."""
    settings.CHUNG_DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (settings.CHUNG_DATA / "migrate.lock").open("a") as turn:
        # SQLite does not wait its turn to set up a new file, so processes queue here.
        file_locks.lock(turn, file_locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        loader = executor.loader
        for app, name in loader.applied_migrations.keys() - loader.disk_migrations.keys():
            if app in loader.migrated_apps:
                raise BadInput(f"the database is from a later release: it has {app}.{name}")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            # SQLite can only alter tables with its foreign key checks off from the start.
            with connection.constraint_checks_disabled(), transaction.atomic():
                locks.hold_schema()
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


@contextmanager
def open_input(name: str) -> Iterator[IO[bytes]]:
    """A named file, or standard input for `-`."""
    if name == "-":
        yield sys.stdin.buffer
    else:
        with open(name, "rb") as file:
            yield file


def day(text: str) -> date:
    """An argument's type: a gaming day."""
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day such as 2026-03-14") from None
