"""The folder that holds a house's keys, its exports and the embedded database."""

import shutil
import stat
import tempfile
from pathlib import Path
from typing import Final

from django.conf import settings
from django.db import connection

from paigow.errors import BadInput

# Closing one of these to other users would break the machine.
_SHARED: Final = ("/", "/tmp", "/var/tmp", "/dev/shm")
# With less than this free, the next round may not fit.
_FULL_BYTES: Final = 1024 * 1024


def make_private() -> None:
    """Makes the folder if need be, and keeps it and the embedded database to their owner."""
    folder: Path = settings.CHUNG_DATA
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if str(folder.resolve()) in (tempfile.gettempdir(), *_SHARED):
        raise BadInput(
            "data-folder-shared",
            f"CHUNG_DATA: everyone shares {folder}, so give Chung a folder of its own",
        )
    _keep_to_owner(folder)
    if database := sqlite_file():
        # SQLite gives its log files the mode of the database.
        for path in (database, Path(f"{database}-wal"), Path(f"{database}-shm")):
            _keep_to_owner(path)


def sqlite_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def is_full() -> bool:
    return shutil.disk_usage(settings.CHUNG_DATA).free < _FULL_BYTES


def _keep_to_owner(path: Path) -> None:
    try:
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & ~0o077)
    except FileNotFoundError:
        pass
    except PermissionError:
        raise BadInput(
            "data-folder-shared",
            f"{path} is open to other users, and only its owner can change that: "
            "run Chung as that user, or chown it",
        ) from None
