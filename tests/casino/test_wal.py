import os

import pytest
from django.db import connection

from casino.db import locks
from casino.models import Job


def test_commands_keep_sqlites_log_from_growing(transactional_db, settings):
    if connection.vendor != "sqlite":
        pytest.skip("runs on SQLite")
    for _ in range(30):
        with locks.locked_transaction():
            Job.objects.create(error="x" * (settings.CHUNG_WAL_BYTES // 8))
    size = os.path.getsize(f"{connection.settings_dict['NAME']}-wal")
    assert size < 1.5 * settings.CHUNG_WAL_BYTES
