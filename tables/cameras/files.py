"""Pictures are files in the data folder: they are large, and must be gone when their time is up.

For that reason a backup holds none of them.
"""

import tempfile
from pathlib import Path

from django.conf import settings


def folder(*names: str) -> Path:
    return Path(settings.CHUNG_DATA, "pictures", *names)


def write(path: Path, data: bytes) -> None:
    """A reader finds the old file or the new one, and never half of one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(data)
        draft.replace(path)
