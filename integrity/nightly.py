"""Once in each gaming day, as it begins: verify the record, then back it up."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from typing import Final

from django.conf import settings
from django.utils import timezone

from casino import jobs
from casino.history import keyring
from casino.models import House, Job
from integrity import last_runs, verifications
from integrity.backups import saving
from integrity.last_runs import LastBackup, LastVerify
from paigow.documents import Json
from paigow.errors import BadInput
from payouts import days

# A whole verification that takes longer than this is made weekly, with only what is new between.
QUICK_SECONDS: Final = 15 * 60
WHOLE_EVERY: Final = timedelta(days=6, hours=12)
RETRY_AFTER: Final = timedelta(hours=1)


def queue_due() -> None:
    """A routine. A server that was off when the day began catches up when it starts."""
    house = House.get()
    today = days.today(house)
    if days.gaming_day(last_runs.first_sealed(), house) < today:
        checked = _once("verify", "Nightly check of the record", today, only_new=_is_enough())
        if not checked.finished:
            return  # whether it finds damage decides whether old backups may go
    if settings.CHUNG_BACKUPS and keyring.held():
        _once("backup", "Nightly backup", today, day=str(today))


def back_up(run: jobs.Run, *, day: str) -> Json:
    """A job. It deletes only this house's own nightly backups, and none while there is damage."""
    folder = Path(settings.CHUNG_BACKUPS)
    prefix = f"chung-{next(iter(keyring.held()))[:8]}-"
    try:
        saving.save(folder / f"{prefix}{day}.backup")
    except (BadInput, OSError) as error:
        cause = f"{folder}: {error.strerror}" if isinstance(error, OSError) else str(error)
        LastBackup(at=LastBackup.read().at, failure=cause).write()
        raise BadInput("backup-failed", f"The backup failed: {cause}.") from None
    LastBackup(at=timezone.now()).write()
    if not LastVerify.read().trouble:
        ours = sorted(folder.glob(f"{prefix}????-??-??.backup"))
        for old in ours[: -settings.CHUNG_BACKUPS_KEPT]:
            with suppress(FileNotFoundError):
                old.unlink()
    return {}


def _is_enough() -> bool:
    """Whether tonight's check may cover only what is new."""
    last = LastVerify.read()
    if last.trouble or not last.whole_at or last.whole_seconds <= QUICK_SECONDS:
        return False
    return timezone.now() - last.whole_at < WHOLE_EVERY


def _once(task: str, title: str, today: date, **arguments: object) -> Job:
    key = f"nightly {task} {today}"
    job = Job.objects.filter(key=key).first()
    if job and (job.state != Job.State.FAILED or timezone.now() - job.made_at < RETRY_AFTER):
        return job
    return jobs.start(task, title, None, key=key, roles=verifications.ROLES, **arguments)
