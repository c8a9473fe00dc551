"""Moves SQLite's write-ahead log into its database file, while nothing can write.

Left to itself, SQLite does this beside other connections' writes, which versions up to 3.51.2 can,
rarely, get wrong. So the settings turn that off, and writes and sweeps call `checkpoint`.
"""

import os
import sqlite3
from contextlib import closing, suppress

from django.conf import settings
from django.db import Error, connection, transaction


def checkpoint() -> None:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    path = connection.settings_dict["NAME"]
    # The log is as safe a place as the file, so a failure only means another try later.
    with suppress(OSError, Error, sqlite3.Error):
        if os.path.getsize(f"{path}-wal") > settings.CHUNG_WAL_BYTES:
            # Our connection keeps every process from writing, so it takes another to do the work.
            with transaction.atomic(), closing(sqlite3.connect(path)) as other:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)")
