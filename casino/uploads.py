"""An import's page: a file is kept on disk, a job checks and previews it, and another books it.

The second job checks the file again, and books it only if it would do what the preview showed.
"""

import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import IO, Any, Final, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from casino import jobs, seen
from casino.models import Job, Role, Staff
from casino.roles import StaffRequest
from casino.spreadsheet.dates import Order
from casino.spreadsheet.upload import GONE, KEPT_SECONDS, UploadForm, folder_of, sentence
from paigow.documents import Json
from paigow.errors import BadInput, NotAllowed

# A night's slips take a moment, so they do not wait behind other jobs.
AT_ONCE_BYTES: Final = 32 * 1024
RECENT: Final = 5
STALE: Final = (
    "What this file would book has changed since you opened the page, so nothing was done. "
    "Check it as it is now, then try again."
)


class Sent(NamedTuple):
    """A row of the page's recent files."""

    job: Job
    level: str
    label: str
    detail: str


class Upload:
    """A task's handle on its file. `previewed` and `booked` make the task's result."""

    def __init__(self, job: Job) -> None:
        self._job, self.folder = job, folder_of(job.owner_id or 0, job.arguments["held"])
        self.name: str = job.arguments["name"]
        self.order: Order | None = job.arguments["dates"] or None
        self.seen: str | None = job.arguments.get("seen")  # None until Book is pressed

    @property
    def preview_path(self) -> Path:
        return self.folder / f"{self._job.id}.html"

    def open(self) -> IO[bytes]:
        try:
            return (self.folder / "file").open("rb")
        except FileNotFoundError:
            raise BadInput("no-such-file", GONE) from None

    def sender(self, role: Role) -> Staff:
        """As they are now, which may be long after they sent it."""
        allowed = Staff.objects.filter(role=role, is_active=True)
        if staff := allowed.filter(pk=self._job.owner_id or 0).first():
            return staff
        raise NotAllowed("forbidden", "Whoever sent this file may no longer import it")

    def agrees_to(self, shown: object) -> bool:
        return self.seen == seen.fingerprint(shown)

    def previewed(self, template: str, context: Json, shown: object, count: int) -> Json:
        """`shown` is what its reader agrees to by booking it, and `count` how much that books."""
        self.preview_path.write_text(render_to_string(template, context), "utf-8")
        result = {"shown": seen.fingerprint(shown), "count": count}
        return result | ({"refusal": STALE} if self.seen else {})

    def booked(self, outcome: str) -> Json:
        shutil.rmtree(self.folder, ignore_errors=True)
        return {"outcome": outcome}


def task(work: Callable[[jobs.Run, Upload], Json]) -> Callable[..., Json]:
    """Makes a job's task of `work`. However it ends, the job leads back to the import's page."""

    @wraps(work)
    def run_it(run: jobs.Run, path: str, **_: str) -> Json:
        try:
            result = work(run, Upload(run.job))
        except BadInput as error:
            result = {"refusal": f"{sentence(error)} Nothing was booked."}
        return result | {"url": f"{path}?job={run.job.id}"}

    return run_it


def page(request: StaffRequest, task: str, template: str, context: dict[str, Any]) -> HttpResponse:
    """`template` extends casino/spreadsheet/upload.html."""
    if request.method == "POST" and "book" in request.POST:
        previewed = _own_job(request, task, request.POST.get("job"))
        if "shown" not in previewed.result:
            raise Http404
        # The key makes a second press lead to the first one's job.
        arguments = previewed.arguments | {"seen": previewed.result["shown"]}
        return _start(request, task, "Import", arguments, key=_booking_key(previewed))
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        return _start(request, task, "Check", {"path": request.path, **form.keep(request.user.pk)})
    if request.method != "POST" and "job" in request.GET:
        job = _own_job(request, task, request.GET["job"])
        if (
            booking := request.user.jobs.exclude(state=Job.State.FAILED)
            .filter(key=_booking_key(job))
            .first()
        ):
            return redirect("job", booking.id)  # Back, after Book
        context = context | {"job": job, **job.result}
        if not _booked(job):
            form = UploadForm(initial=job.arguments)
        if "shown" in job.result:
            with suppress(FileNotFoundError):
                context["preview"] = Upload(job).preview_path.read_text("utf-8")
            if "preview" not in context:
                form, context["refusal"] = UploadForm(), GONE
    recent = [one for one in _recent(request.user, task) if one.job != context.get("job")]
    busy = not all(one.job.finished for one in recent)
    return render(request, template, context | {"form": form, "recent": recent, "busy": busy})


def _recent(sender: Staff, task: str) -> list[Sent]:
    """Their last few files, each as its latest job left it, for one who did not wait to see."""
    since = timezone.now() - timedelta(seconds=KEPT_SECONDS)
    latest: dict[str, Job] = {}
    for job in sender.jobs.filter(task=task, made_at__gt=since).order_by("-made_at").iterator():
        latest.setdefault(job.arguments["held"], job)
        if len(latest) == RECENT:
            break
    newest_first = list(latest.values())
    return [Sent(job, *_standing(job, newest_first[:n])) for n, job in enumerate(newest_first)]


def _standing(job: Job, later: list[Job]) -> tuple[str, str, str]:
    if not job.finished:
        return "info", "Booking" if "seen" in job.arguments else "Checking", ""
    if job.state == Job.State.FAILED:
        return "error", "Did not finish", job.error
    if _booked(job):
        return "success", "Booked", job.result["outcome"]
    if job.result.get("count") == 0:
        return "info", "Nothing new", "The books already hold all of this file."
    # A file that was sent twice must not look as if it were still to book.
    if job.result.get("shown") in {one.arguments["seen"] for one in later if _booked(one)}:
        return "info", "Nothing new", "You have booked this from another upload."
    if "refusal" in job.result:
        return "error", "Not booked", job.result["refusal"]
    return "warning", "Not booked", "It is checked, and its preview is waiting for you."


def _booked(job: Job) -> bool:
    return "outcome" in job.result


def _booking_key(previewed: Job) -> str:
    return f"book {previewed.id}"


def _start(
    request: StaffRequest, task: str, verb: str, arguments: Json, key: str | None = None
) -> HttpResponse:
    job = jobs.start(task, f"{verb} {arguments['name']}", request.user, key=key, **arguments)
    file = Upload(job).folder / "file"
    with suppress(FileNotFoundError):
        if file.stat().st_size > AT_ONCE_BYTES:
            return redirect("job", job.id)
    jobs.run(str(job.id))
    return redirect("job", job.id)


def _own_job(request: StaffRequest, task: str, id: UUID | str | None) -> Job:
    try:
        return request.user.jobs.get(pk=str(id), task=task)
    except (Job.DoesNotExist, ValidationError):
        raise Http404 from None
