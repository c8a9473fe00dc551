"""The daily pack: every report of one gaming day, as a PDF, a workbook and CSV files."""

import io
from datetime import date, timedelta
from zipfile import ZIP_DEFLATED, ZipFile

from casino import jobs
from casino.models import House, Job, Role
from paigow.documents import Json
from payouts import days, exports
from payouts.exports import as_pdf
from payouts.exports.printout import Printout
from payouts.models import ChipSlip, ClosedDay, Total
from payouts.query import Query
from payouts.reports import catalog

# How far back the routine looks, for a server that was switched off.
CATCH_UP_DAYS = 7


def queue_due() -> None:
    """A routine. A day gets a provisional pack when it ends, and a final one when it is closed."""
    today = days.today(House.get())
    for day in (today - timedelta(days=n) for n in range(CATCH_UP_DAYS, -1, -1)):
        due = day < today or days.is_closed(day)
        # One that failed is left for a person to start again.
        if due and not job_of(day) and _had_business(day):
            start(day)


def job_of(day: date) -> Job | None:
    """None as well if its file is gone, so that the pack is offered and made again."""
    job = Job.objects.filter(key=_key(day)).first()
    return None if job and job.is_lost else job


def start(day: date, *, afresh: bool = False) -> Job:
    if afresh or job_of(day) is None:
        Job.objects.filter(key=_key(day), state=Job.State.DONE).update(key=None)
    title = f"Daily pack for {day}" + ("" if days.is_closed(day) else ", before its close")
    return jobs.start(
        "daily-pack", title, None, key=_key(day), roles=[Role.ACCOUNTING], day=str(day)
    )


def make(run: jobs.Run, day: str) -> Json:
    on = date.fromisoformat(day)
    reports = catalog.for_role(Role.ACCOUNTING, House.get())
    printouts = {}
    for done, report in enumerate(reports):
        query = Query(on, on, next(iter(report.groupings), ""))
        printouts[report.name] = Printout.of(report(), query)
        run.progress(done, len(reports) + 2)
    files = {f"{name}-{day}.csv": [printout] for name, printout in printouts.items()}
    files[f"pack-{day}.xlsx"] = list(printouts.values())
    files[f"pack-{day}.pdf"] = list(map(as_pdf.within_limit, printouts.values()))
    with ZipFile(run.file(f"pack-{day}.zip"), "w", ZIP_DEFLATED) as pack:
        for name, content in files.items():
            file = io.BytesIO()
            exports.write(name.rpartition(".")[2], content, file)
            pack.writestr(name, file.getvalue())
        if closed := days.closing_of(on):
            pack.writestr(f"chain-heads-{day}.txt", heads_text(closed))
    return {}


def heads_text(closed: ClosedDay) -> str:
    """As `verify` reads them."""
    return "\n".join([f"# Chain heads at the close of {closed.day}", *closed.heads, ""])


def _key(day: date) -> str:
    return f"pack {day} {'closed' if days.is_closed(day) else 'open'}"


def _had_business(day: date) -> bool:
    return Total.objects.filter(day=day).exists() or ChipSlip.objects.filter(day=day).exists()
