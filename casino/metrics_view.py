"""`/metrics`, for Prometheus."""

import os
import shutil
import socket
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path
from typing import Final

from django.conf import settings
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector, CollectorRegistry

from casino.models import Job
from casino.refusals import as_json
from casino.roles import public

# prometheus_client reads this as it is imported, and then keeps each process's figures there.
FOLDER_VARIABLE: Final = "PROMETHEUS_MULTIPROC_DIR"


def folder_for(host: str, port: int) -> Path:
    """Servers may share a data folder, and each is scraped apart."""
    return Path(settings.CHUNG_DATA, "metrics", f"{socket.gethostname()}-{host}-{port}")


def start_afresh(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)


@public
@never_cache
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    if not settings.CHUNG_METRICS_TOKEN:
        raise Http404
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.CHUNG_METRICS_TOKEN}"):
        refusal = as_json(HTTPStatus.UNAUTHORIZED, "Send CHUNG_METRICS_TOKEN as a bearer token.")
        return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    MultiProcessCollector(registry, os.environ[FOLDER_VARIABLE])  # type: ignore[no-untyped-call]
    registry.register(_Stored())
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)


def of_jobs() -> Iterator[Metric]:
    stored = Job.objects.order_by().values_list("task", "state").annotate(Count("id"))
    counts = {(task, state): count for task, state, count in stored}
    jobs = GaugeMetricFamily("chung_jobs", "Jobs, by task and state.", labels=["task", "state"])
    for task in settings.CHUNG_TASKS:
        for state in Job.State.values:
            jobs.add_metric([task, state], counts.get((task, state), 0))
    yield jobs
    oldest = Job.objects.filter(state=Job.State.QUEUED).aggregate(at=Min("made_at"))["at"]
    waited = (timezone.now() - oldest).total_seconds() if oldest else 0
    yield GaugeMetricFamily("chung_job_wait_seconds", "The age of the oldest queued job.", waited)


class _Stored(Collector):
    """What the house has stored, which is the same whichever process is asked."""

    def collect(self) -> Iterator[Metric]:
        for source in settings.CHUNG_METRICS:
            yield from import_string(source)()
