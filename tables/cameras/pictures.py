"""The pictures that rounds were read from, each cropped to its cards and known by its hash."""

import hashlib
import shutil
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from django.utils import timezone

from casino.models import House
from paigow.readings import CameraKind, Picture
from tables.cameras import files, frames


class Kept(NamedTuple):
    """What has become of a sealed picture. `data` is there only if it still has its hash."""

    picture: Picture
    state: Literal["intact", "altered", "expired", "absent"]
    data: bytes = b""


def keep(round_id: str, jpeg: bytes, camera: CameraKind) -> Picture:
    picture = Picture(sha256=hashlib.sha256(jpeg).hexdigest(), camera=camera, at=timezone.now())
    files.write(_path(round_id, picture), jpeg)
    return picture


def find(round_id: str, picture: Picture) -> Kept:
    try:
        data = _path(round_id, picture).read_bytes()
    except FileNotFoundError:
        return Kept(picture, "expired" if picture.at.date() < _first_day_kept() else "absent")
    if hashlib.sha256(data).hexdigest() != picture.sha256:
        return Kept(picture, "altered")
    return Kept(picture, "intact", data)


def altered() -> Iterator[str]:
    """The round of each file that no longer has the hash that it was filed under."""
    for path in sorted(files.folder("rounds").glob("*/*.*.jpg")):
        round_id, sha256, _ = path.name.rsplit(".", 2)
        try:
            if hashlib.sha256(path.read_bytes()).hexdigest() != sha256:
                yield round_id
        except FileNotFoundError:
            continue  # its time ran out just now


def clear_old() -> None:
    """A routine. Each day's pictures go together, once the last of them has had its time."""
    first = _first_day_kept().isoformat()
    for day in files.folder("rounds").glob("????-??-??"):
        if day.name < first:
            shutil.rmtree(day)
    frames.forget_older(timezone.now() - timedelta(days=House.get().picture_days))


def _first_day_kept() -> date:
    return timezone.now().date() - timedelta(days=House.get().picture_days)


def _path(round_id: str, picture: Picture) -> Path:
    return files.folder("rounds", picture.at.date().isoformat(), f"{round_id}.{picture.sha256}.jpg")
