"""When the record was last verified and backed up, and what the office must be told of that.

These are files in the data folder, so that whoever edits the database cannot also hide the alarm.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import ClassVar, Final, NamedTuple, Self

from django.conf import settings
from django.db import connection
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from pydantic import BaseModel, ValidationError

from casino.history import keyring

# A night's work, with half a day to finish in.
OVERDUE_AFTER: Final = timedelta(hours=36)
WHOLE_OVERDUE_AFTER: Final = timedelta(days=9)


class _Note(BaseModel):
    file_name: ClassVar[str]

    at: datetime | None = None

    @classmethod
    def read(cls) -> Self:
        try:
            return cls.model_validate_json((_folder() / cls.file_name).read_bytes())
        except (FileNotFoundError, ValidationError):
            return cls()

    def write(self) -> None:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=_folder(), delete=False) as draft:
            draft.write(self.model_dump_json(indent=1))
        os.replace(draft.name, _folder() / self.file_name)


class LastVerify(_Note):
    file_name = "verify.json"

    trouble: str = ""  # it stands until a whole verification finds none
    heads: list[str] = []  # from the last that found none
    whole_at: datetime | None = None
    whole_seconds: float = 0


class LastBackup(_Note):
    file_name = "backup.json"

    failure: str = ""  # why a later one could not be taken


class Alarm(NamedTuple):
    level: str  # "error" or "warning"
    sentence: str


def alarms() -> list[Alarm]:
    """For the pit's and accounting's first pages."""
    verified, saved, found = LastVerify.read(), LastBackup.read(), []
    if verified.trouble:
        found.append(Alarm("error", verified.trouble))
    if _is_older(verified.at, OVERDUE_AFTER):
        found.append(_overdue("The nightly check of the record", verified.at))
    elif _is_older(verified.whole_at, WHOLE_OVERDUE_AFTER):
        found.append(_overdue("A check of the whole record", verified.whole_at))
    if settings.CHUNG_BACKUPS and saved.failure:
        found.append(Alarm("warning", f"The nightly backup failed: {saved.failure}."))
    elif settings.CHUNG_BACKUPS and _is_older(saved.at, OVERDUE_AFTER):
        found.append(_overdue("The nightly backup", saved.at))
    return found


def metrics() -> Iterator[GaugeMetricFamily]:
    verified, saved = LastVerify.read(), LastBackup.read()
    times = {"verify": verified.at, "whole_verify": verified.whole_at, "backup": saved.at}
    for name, at in times.items():
        about = f"When the last {name.replace('_', ' ')} ended; 0 if there has been none."
        yield GaugeMetricFamily(f"chung_last_{name}_timestamp_seconds", about, _seconds(at))
    about = "1 if verify has found damage, or a missing key."
    yield GaugeMetricFamily("chung_record_damaged", about, bool(verified.trouble))


def first_sealed() -> datetime:
    """About when this server began to keep history. Nothing can be overdue before that."""
    made = [file.stat().st_mtime for file in keyring.path().parent.glob("chain*.key")]
    return datetime.fromtimestamp(min(made), UTC) if made else timezone.now()


def forget() -> None:
    """For a restore: the notes were of the history that it replaces."""
    shutil.rmtree(_folder(), ignore_errors=True)


def _folder() -> Path:
    # A copy that is verified in another database must not clear this one's alarm.
    return Path(settings.CHUNG_DATA, "last-runs", Path(connection.settings_dict["NAME"]).name)


def _is_older(at: datetime | None, limit: timedelta) -> bool:
    return timezone.now() - (at or first_sealed()) > limit


def _overdue(what: str, at: datetime | None) -> Alarm:
    last = f"the last was on {timezone.localtime(at):%Y-%m-%d}" if at else "there has been none"
    return Alarm("warning", f"{what} is overdue: {last}. Tell whoever runs the server.")


def _seconds(at: datetime | None) -> float:
    return at.timestamp() if at else 0
