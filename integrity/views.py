from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.http import Http404, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from casino.forms import refusals_on
from casino.history import keyring, triggers
from casino.models import House, Job
from casino.roles import StaffRequest, for_roles, hidden_round
from integrity import last_runs, reaudit, verifications
from integrity.forms import ReauditForm, VerifyForm, describe
from integrity.reaudit import Reaudit
from integrity.replaying import MONEY
from integrity.verifications import ROLES
from payouts import days
from tables.models import RuleVersion

RECENT = 8

_LABELS = {"house": "House result", "commission": "Commission due", "fees": "Fees due"}


@for_roles(*ROLES, auditor_may_post=True)
def home(request: StaffRequest) -> HttpResponseBase:
    form = VerifyForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        job = verifications.start(request.user, form.cleaned_data["heads"])
        return redirect("job", job.id)
    context = {
        "form": form,
        "key_trouble": keyring.problem(),
        "missing_triggers": triggers.missing(),
        "alarms": last_runs.alarms(),
        "verified": last_runs.LastVerify.read(),
        "saved": last_runs.LastBackup.read(),
        "backups_kept": settings.CHUNG_BACKUPS and settings.CHUNG_BACKUPS_KEPT,
        "runs": verifications.all_jobs()[:RECENT],
    }
    return render(request, "integrity/home.html", context)


@for_roles(*ROLES)
def verified(request: StaffRequest, job_id: UUID) -> HttpResponseBase:
    job = get_object_or_404(verifications.all_jobs(), pk=job_id, state=Job.State.DONE)
    context = {"job": job, "report": job.result}
    return render(request, "integrity/verified.html", context)


@for_roles(*ROLES, auditor_may_post=True)
def new_reaudit(request: StaffRequest) -> HttpResponseBase:
    today = days.today(House.get())
    initial = {"first": today - timedelta(days=6), "last": today, "rules": request.GET.get("rules")}
    form = ReauditForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            audit_id = reaudit.start(request.user, **form.cleaned_data)
            return redirect("integrity:reaudited", audit_id)
    context = {"form": form, "audits": Reaudit.recent(RECENT)}
    return render(request, "integrity/reaudit.html", context)


@for_roles(*ROLES)
def reaudited(request: StaffRequest, audit_id: UUID) -> HttpResponseBase:
    audit = _find(audit_id)
    if request.htmx:
        if audit.finished:
            return HttpResponseClientRefresh()
        return render(request, "integrity/progress.html", {"audit": audit})
    sums = audit.sums
    version = RuleVersion.objects.filter(pk=audit.asked["rules"]).first()
    context = {
        "audit": audit,
        "sums": sums,
        "hidden_round": hidden_round(request.user),
        "rules": version and describe(version),
        "money": [
            (_LABELS[name], was := sums[f"{name}_was"], now := sums[f"{name}_now"], now - was)
            for name in MONEY
        ],
        "tables": [(job.arguments["table"], Reaudit(audit.id, [job])) for job in audit.parts],
    }
    return render(request, "integrity/reaudited.html", context)


@for_roles(*ROLES)
def download(request: StaffRequest, audit_id: UUID) -> HttpResponseBase:
    audit = _find(audit_id)
    if not all(job.file and job.path.is_file() for job in audit.parts):
        raise Http404
    name = "re-audit-{first}-to-{last}.csv".format_map(audit.asked)
    return StreamingHttpResponse(
        audit.csv_lines(but=hidden_round(request.user)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )


def _find(audit_id: UUID) -> Reaudit:
    if audit := Reaudit.find(audit_id):
        return audit
    raise Http404
