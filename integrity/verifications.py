"""`verify` as a job, whose report is kept for the Integrity page."""

from typing import Final

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from casino import jobs
from casino.models import Job, Role, Staff
from integrity.verify import heads, verify
from paigow.documents import Json

# Who may check the record, and read what anyone else's check found.
ROLES: Final = (Role.PIT, Role.ACCOUNTING)


def start(owner: Staff, earlier: str) -> Job:
    """`earlier` is chain heads, as they were typed."""
    return jobs.start("verify", "Verify the record", owner, roles=ROLES, earlier=earlier)


def verify_record(run: jobs.Run, *, earlier: str) -> Json:
    # The heads are as of the start, since everything is read from one snapshot.
    at = f"{timezone.localtime():%Y-%m-%d %H:%M %Z}"
    report = verify(heads.parse(earlier), run.progress)
    return report.to_json() | {
        "at": at,
        "url": reverse("integrity:verified", args=[run.job.id]),
    }


def all_jobs() -> QuerySet[Job]:
    return Job.objects.filter(task="verify").select_related("owner")
