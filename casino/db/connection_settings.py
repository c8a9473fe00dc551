"""How Chung connects to each kind of database. The settings call this, so it imports no model."""

import os
from ipaddress import ip_address
from typing import Any


def sqlite_options(lock_seconds: int, wal_bytes: int) -> dict[str, Any]:
    return {
        # Without IMMEDIATE, two writers deadlock and one fails at once instead of waiting.
        "transaction_mode": "IMMEDIATE",
        "timeout": lock_seconds,
        # Without recursive_triggers, REPLACE deletes rows behind the history triggers' backs.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA recursive_triggers=ON;"
            # casino.db.wal makes the checkpoints.
            f"PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={wal_bytes}"
        ),
    }


def postgresql_options(host: str, given: dict[str, Any]) -> dict[str, Any]:
    """`given` is the query of DATABASE_URL."""
    from psycopg import IsolationLevel  # slow to import, and most commands never need it

    # At any stricter level, a write would read the data as it was before it got its locks.
    options = {"connect_timeout": 5, **given, "isolation_level": IsolationLevel.READ_COMMITTED}
    hosts = given.get("hostaddr") or host or given.get("host") or os.environ.get("PGHOST", "")
    mode = given.get("sslmode") or os.environ.get("PGSSLMODE") or "prefer"
    # These two modes turn to plain text when TLS fails. A Unix socket ignores the mode.
    if mode in ("allow", "prefer") and not all(map(is_loopback, hosts.split(","))):
        options["sslmode"] = "require"
    return options


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"
