"""Moves a house out of a SQLite file, by way of a backup."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper

from casino import house
from casino.history.models import Link
from integrity.backups import archive, restoring, saving
from integrity.backups.archive import Manifest
from paigow.errors import BadInput

_OLD = "moving-from"
# Every transaction that writes history adds a link.
_RETIRE = f"""
    CREATE TRIGGER IF NOT EXISTS moved_away BEFORE INSERT ON {Link._meta.db_table}
    BEGIN SELECT RAISE(ABORT, 'this house has moved to PostgreSQL: set DATABASE_URL'); END
"""


def move_from(source: Path) -> Manifest:
    """Copies `source` into the empty database in use. The file can then be read, but not played on.

    Its write lock is held throughout, so no other process can book a round that is missed.
    """
    if not source.is_file():
        raise BadInput("no-such-file", f"{source}: there is no such file")
    if house.has_contents():
        raise BadInput(
            "house-exists", "the database in use already holds a house: move into an empty one"
        )
    with _opened(source), tempfile.TemporaryDirectory(dir=settings.CHUNG_DATA) as folder:
        copy = Path(folder, "moving")
        saving.save(copy, _OLD)
        with connections[_OLD].cursor() as cursor:
            cursor.execute(_RETIRE)
        with archive.opened(copy) as (zipped, manifest):
            restoring.check_fits(zipped, manifest)
            # The exports are in the data folder already.
            restoring.restore(zipped, manifest.model_copy(update={"exports": []}))
    return manifest


@contextmanager
def _opened(source: Path) -> Iterator[None]:
    options = {"transaction_mode": "IMMEDIATE", "timeout": 30}
    old = DatabaseWrapper(connection.settings_dict | {"NAME": source, "OPTIONS": options}, _OLD)
    connections[_OLD] = old
    try:
        try:
            old.introspection.table_names()
        except DatabaseError as error:
            raise BadInput("not-a-database", f"{source}: {error}") from None
        with transaction.atomic(_OLD):
            yield
    finally:
        old.close()
        del connections[_OLD]
