"""`verify` as a job, whose report is kept for the Verify page."""

import time
from collections.abc import Callable, Sequence
from typing import Final

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from casino import jobs
from casino.models import Job, Role, Staff
from integrity.last_runs import LastVerify
from integrity.verify import heads, verify
from integrity.verify.report import Verification
from paigow.documents import Json

# Who may check the record, and read what anyone else's check found.
ROLES: Final = (Role.PIT, Role.ACCOUNTING)


def start(owner: Staff, earlier: str) -> Job:
    """`earlier` is chain heads, as they were typed."""
    return jobs.start("verify", "Verify the record", owner, roles=ROLES, earlier=earlier)


def verify_record(run: jobs.Run, *, earlier: str = "", only_new: bool = False) -> Json:
    """A job. It always checks the heads of the last clean run, to show a chain cut short."""
    # The heads are as of the start, since everything is read from one snapshot.
    at = f"{timezone.localtime():%Y-%m-%d %H:%M %Z}"
    given, kept = heads.parse(earlier), heads.parse("\n".join(LastVerify.read().heads))
    if only_new:
        report = verify_and_note(given, run.progress, since=kept)
    else:
        report = verify_and_note(list(dict.fromkeys(given + kept)), run.progress)
    return report.to_json() | {
        "at": at,
        "url": reverse("integrity:verified", args=[run.job.id]),
    }


def verify_and_note(
    earlier: Sequence[heads.Head],
    progress: Callable[[int, int], None] | None = None,
    *,
    since: Sequence[heads.Head] = (),
) -> Verification:
    """As `verify`, and leaves word for the first pages, the metrics and the next night."""
    started = time.monotonic()
    report = verify(earlier, progress, since=since)
    last = LastVerify.read()
    last.at = timezone.now()
    if not since:
        last.whole_at, last.whole_seconds = last.at, time.monotonic() - started
        last.trouble = ""
    if not report.intact:
        last.trouble = report.verdict
    elif last.trouble:
        report.notes.append(f"An earlier check's result still stands: {last.trouble}")
    else:
        last.heads = report.heads
    last.write()
    return report


def all_jobs() -> QuerySet[Job]:
    return Job.objects.filter(task="verify").select_related("owner")
