"""Every format is written from the same `Printout`."""

from collections.abc import Callable, Sequence
from typing import IO

from django.utils.module_loading import import_string

from casino.jobs import Run
from paigow.documents import Json
from payouts.exports.printout import Printout
from payouts.query import Query
from payouts.reports.base import Report
from payouts.reports.query_form import QueryForm

FORMATS = ("csv", "xlsx", "pdf")


def write(format: str, printouts: Sequence[Printout], file: IO[bytes]) -> None:
    # By name, so that a server which exports nothing never loads the libraries.
    writer: Callable[..., None] = import_string(f"{__name__}.as_{format}.write")
    writer(printouts, file)


def file_name(report: Report, query: Query, format: str) -> str:
    return f"{report.name}-{query.period.replace(' ', '-')}.{format}"


def export(run: Run, report: str, parameters: dict[str, str], format: str) -> Json:
    """The job of a long export. `report` is its `name`."""
    # Reading the rows is the first four fifths of the work.
    made = Report.named(report)(
        run.job.owner, lambda done, of: run.progress(min(done, of) * 4, of * 5)
    )
    query = QueryForm(made, parameters).query()
    printout = Printout.of(made, query)
    run.progress(4, 5)
    with run.file(file_name(made, query, format)).open("wb") as file:
        write(format, [printout], file)
    return {}
