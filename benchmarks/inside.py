"""What the benchmark does from inside a real Chung's process: see `Chung.call`."""

import os
import re
import time
import uuid
from collections.abc import Callable
from contextlib import redirect_stdout
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from django.core.management import call_command, get_commands, load_command_class
from django.test import Client
from django.urls import reverse

from benchmarks import houses
from casino import celery, jobs
from casino.db import locks
from casino.models import House, Job, Role, Staff
from integrity import reaudit
from paigow import catalog
from paigow.felt import moves
from payouts import closing, days
from payouts.reports.catalog import REPORTS
from tables.live import play
from tests.services import wait_for

ALL_DAYS = (date(2020, 1, 1), date(2099, 12, 31))
SEARCHES = {
    "with no filter": "",
    "by table and dealer": "table=T1&dealer=dealer1",
    "by cards held": "cards=As+Ah+Jk",
    "for a player who never played": "player=nobody",
    "by kind of finding": "kind=house-way",
}


def sign_in_and_play(steps: dict[str, list[Any]]) -> dict[str, tuple[str, int]]:
    """Takes each table's steps, and gives its dealer's session and its version."""
    signed_in = {}
    for code, its_steps in steps.items():
        dealer = Staff.objects.get(tokens__table=code)
        with locks.locked_transaction(code):
            for kind, said in its_steps:
                command = play.StepRequest(
                    kind, uuid.uuid4().hex, None, moves.KINDS[kind].read(said)
                )
                version = play.take_step(code, dealer, command).version
            signed_in[code] = _session(dealer, table=code), version
    return signed_in


def timed_command(name: str, *arguments: str) -> tuple[float, float]:
    command = load_command_class(get_commands()[name], name)
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere):
        return _timed(lambda: call_command(command, *arguments, stdout=nowhere))


def timed_reaudit() -> tuple[float, float]:
    def work() -> None:
        audit = reaudit.start(None, *ALL_DAYS)
        for job in _parts(audit):
            jobs.run(str(job.id))
        _check(audit)

    return _timed(work)


def reaudit_by_workers(count: int) -> float:
    """After a run over the last two days, so that each worker has started and warmed up."""
    wait_for(lambda: len(celery.app.control.ping(timeout=0.5)) == count, "the workers")
    unfinished = Job.objects.filter(key__startswith="re-audit", state__in=["queued", "running"])
    today = days.today(House.get())
    for period in ((today - timedelta(days=1), today), ALL_DAYS):
        start, audit = time.perf_counter(), reaudit.start(None, *period)
        wait_for(lambda: not unfinished.exists(), "the re-audit", 300)
        _check(audit)
    return time.perf_counter() - start


def wait_for_jobs() -> None:
    """A server that has just started makes the daily packs that it owes."""
    jobs.sweep()
    wait_for(lambda: not Job.objects.filter(state__in=["queued", "running"]).exists(), "jobs", 120)


def pages_to_view(span: int) -> tuple[list[tuple[str, str, str]], dict[str, str]]:
    """Each page's title, role and path; and a session for each role."""
    today = days.today(House.get())
    period = f"from={today - timedelta(days=span)}&to={today}"
    pages = [("Floor view", Role.PIT, reverse("pit:floor"))]
    pages += [
        (f"Search {title}", Role.PIT, f"{reverse('pit:search')}?{query}")
        for title, query in SEARCHES.items()
    ]
    pages += [
        (f"Report: {report.name}", Role.ACCOUNTING, f"{reverse(report.url_name)}?{period}")
        for report in REPORTS
        if Role.ACCOUNTING in report.roles
    ]
    staff = (Staff.objects.create(username=role, role=role) for role in (Role.PIT, Role.ACCOUNTING))
    return list(pages), {person.role: _session(person) for person in staff}


def open_imported_tables() -> None:
    """Those of `houses.deal_into`, with their dealers."""
    for number in range(houses.TABLES):
        play.create_table(f"T{number}", catalog.game(houses.GAMES[number % len(houses.GAMES)]))
        Staff.objects.create(username=f"dealer{number}", role=Role.DEALER)


def close_up_to(day: str) -> str:
    """Gives an accountant's session."""
    closing.close(date.fromisoformat(day), "books", "No chips were counted")
    return new_session(Role.ACCOUNTING)


def new_session(role: str) -> str:
    return _session(Staff.objects.get_or_create(username=role, role=role)[0])


def _timed(work: Callable[[], object]) -> tuple[float, float]:
    """Seconds, without the interpreter's start; and the whole process's peak memory in MiB."""
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return seconds, int(peak) / 1024


def _parts(audit: uuid.UUID) -> list[Job]:
    found = reaudit.Reaudit.find(audit)
    return found.parts if found else []


def _check(audit: uuid.UUID) -> None:
    if {job.state for job in _parts(audit)} != {Job.State.DONE}:
        raise RuntimeError("the re-audit failed")


def _session(staff: Staff, **more: str) -> str:
    client = Client()
    by_pin, by_password = (
        "casino.signatures.PinBackend",
        "django.contrib.auth.backends.ModelBackend",
    )
    client.force_login(staff, by_pin if staff.role == Role.DEALER else by_password)
    session = client.session
    session.update(more)
    session.save()
    return str(session.session_key)
