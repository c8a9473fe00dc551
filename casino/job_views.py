from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from casino import jobs
from casino.models import Job
from casino.roles import EVERYONE, StaffRequest, for_roles, with_auditor


@for_roles(*EVERYONE)
def progress(request: StaffRequest, job_id: UUID) -> HttpResponseBase:
    job = _visible(request, job_id)
    if url := job.result.get("url"):
        return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
    template = "casino/job_progress.html" if request.htmx else "casino/job.html"
    return render(request, template, {"job": job})


@for_roles(*EVERYONE)
def download(request: StaffRequest, job_id: UUID) -> HttpResponseBase:
    job = _visible(request, job_id)
    if job.is_lost:
        return redirect("job", job.id)
    if not job.file:
        raise Http404
    return FileResponse(job.path.open("rb"), as_attachment=True)


@for_roles(*EVERYONE, auditor_may_post=True)
@require_POST
def make_again(request: StaffRequest, job_id: UUID) -> HttpResponseBase:
    jobs.make_again(_visible(request, job_id))
    return redirect("job", job_id)


def _visible(request: StaffRequest, job_id: UUID) -> Job:
    job = get_object_or_404(Job, pk=job_id)
    if job.owner_id != request.user.pk and request.user.role not in with_auditor(job.roles):
        raise PermissionDenied
    return job
