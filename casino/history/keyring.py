"""The keys that seal history. They are files in the data folder, outside the database.

`chain.key` is made once, for a house with no history. If it then goes missing, play goes on under
a stand-in with a name of its own: the loss stays plain to see, and putting the file back mends it.
Every `chain*.key` file, with a key on each line, is used to verify.
"""

import hashlib
import logging
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Final

from django.conf import settings

from casino import keys
from casino.history.models import Link

logger = logging.getLogger(__name__)

_KEY: Final = re.compile(r"^[A-Za-z0-9_-]{64}(?=\s*$)", re.MULTILINE)
MAX_FILE_BYTES: Final = 64 * 1024
SAVE_IT: Final = (
    "The chain's key has no copy away from this server, and history cannot be proved without it. "
    "An administrator can use Save the key, or run: backup FILE --key KEYFILE"
)


def path() -> Path:
    return Path(settings.CHUNG_DATA, "keys", "chain.key")


def id_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:16]


def parse(content: bytes) -> list[str]:
    return _KEY.findall(content.decode(errors="replace"))


def sealing_key() -> str:
    """The key for the next link. It is read each time, so every process follows the files."""
    if found := _read(path()):
        return found[0]
    if not path().exists() and not Link.objects.exists():
        return keys.read_or_make(path())
    stand_in = path().with_name("chain-stand-in.key")
    _say_once(f"{path()} is missing or unreadable, so history is being sealed with {stand_in}")
    return keys.read_or_make(stand_in)


def held() -> dict[str, str]:
    """Every key in the data folder, by id, with the house's own first."""
    files = [path(), *sorted(path().parent.glob("chain?*.key"))]
    return {id_of(key): key for file in files for key in _read(file)}


def problem() -> str:
    """What is wrong with the key files, judged by the first and last links alone; or nothing."""
    links = Link.objects.order_by("id").values_list("key_id", flat=True)
    needed = {*links[:1], *links.reverse()[:1]}
    if needed and not _read(path()):
        return (
            f"The chain's key, {path()}, is missing or unreadable. Play goes on under a stand-in "
            "key, but earlier history cannot be proved until the file is put back."
        )
    if lacking := needed - held().keys():
        return (
            f"History was sealed with key {min(lacking)}, and {path()} is a different key. That "
            "history cannot be proved until its key is put beside it, as chain-earlier.key."
        )
    return ""


def needs_saving() -> bool:
    """Whether losing this disk would lose a key. A house that has none yet soon will."""
    if settings.CHUNG_DEMO:
        return False
    ids = held()
    return not ids or not all(_saved_mark(key_id).exists() for key_id in ids)


def mark_saved(found: Iterable[str]) -> None:
    """Notes that there is a copy of these keys outside the data folder."""
    for key in found:
        _saved_mark(id_of(key)).touch(0o600)


def save(found: Iterable[str], file: Path) -> None:
    """Writes keys to a new file that only its owner can read."""
    with open(file, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as output:
        output.writelines(f"{key}\n" for key in found)
        output.flush()
        os.fsync(output.fileno())


def add(found: list[str]) -> None:
    """Takes in keys that were saved apart. No key already here is lost."""
    path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path().exists():
        save(found, path())
    elif new := [key for key in found if id_of(key) not in held()]:
        save(new, path().with_name(f"chain-{id_of(new[0])}.key"))


def _saved_mark(key_id: str) -> Path:
    return path().with_name(f"{key_id}.saved")


def _read(file: Path) -> list[str]:
    try:
        return parse(file.read_bytes())
    except OSError:
        return []


@cache
def _say_once(message: str) -> None:
    logger.error(message)
