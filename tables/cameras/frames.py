"""The newest whole picture from each camera with a fixed view."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Final, NamedTuple

from django.utils import timezone

from tables.cameras import cropping, files
from tables.models import Table
from vision.pictures import open_picture

FRESH: Final = timedelta(seconds=3)


class Frame(NamedTuple):
    data: bytes
    at: datetime  # when it last came
    round_id: str  # where the table stood when it first came
    version: int

    @property
    def age(self) -> timedelta:
        return abs(timezone.now() - self.at)

    def as_read(self) -> bytes:
        """A JPEG, upright as the reader takes it. Browsers turn only some kinds of picture."""
        picture = open_picture(self.data)
        return cropping.cropped(picture, cropping.Area(0, 0, *picture.size))


def newest(code: str) -> Frame | None:
    try:
        header, _, data = _path(code).read_bytes().partition(b"\n")
        at, round_id, version = header.decode().split()
        return Frame(data, datetime.fromisoformat(at), round_id, int(version))
    except (FileNotFoundError, ValueError):  # a power cut can leave it empty
        return None


def keep(table: Table, data: bytes) -> None:
    """A camera that has frozen sends the same picture again, which makes it no newer a deal's."""
    last = newest(table.code)
    since = last if last and last.data == data else table
    header = f"{timezone.now().isoformat()} {since.round_id} {since.version}\n"
    files.write(_path(table.code), header.encode() + data)


def forget(code: str) -> None:
    _path(code).unlink(missing_ok=True)


def forget_older(than: datetime) -> None:
    for path in files.folder("newest").glob("*.frame"):
        if path.stat().st_mtime < than.timestamp():
            path.unlink(missing_ok=True)


def _path(code: str) -> Path:
    return files.folder("newest", f"{code}.frame")
