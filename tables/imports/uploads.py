"""The job behind the page for importing rounds."""

from collections.abc import Iterator
from itertools import count

from django.template.defaultfilters import pluralize

from casino import jobs, uploads
from casino.models import Role
from casino.roles import hidden_round
from paigow.documents import Json
from paigow.errors import BadInput
from tables.imports import checking, importer
from tables.imports.files import open_rounds
from tables.imports.incoming import Incoming
from tables.imports.preview import Preview
from tables.models import Import
from tables.rounds import booking, round_ids

_CHECK_PERCENT = 40  # of a job that goes on to book


@uploads.task
def check_or_book(run: jobs.Run, upload: uploads.Upload) -> Json:
    def booked(done: int, total: int) -> None:
        run.progress(_CHECK_PERCENT * total + (100 - _CHECK_PERCENT) * done, 100 * total)

    for earlier in Import.objects.filter(pk=run.job.id):  # this job's own, before it was cut off
        if earlier.is_begun:
            return upload.booked(_outcome(importer.finish(earlier, booked)))
        importer.discard(earlier)
    pit_boss, preview, seen = upload.sender(Role.PIT), Preview(), count(1)
    with upload.open() as content, open_rounds(content, upload.order) as source:

        def watch(where: str, incoming: Incoming, settled: booking.Settled) -> None:
            preview.add(where, incoming, settled)
            run.progress(next(seen) * (_CHECK_PERCENT if upload.seen else 100), 100 * source.size)

        def allowed() -> Iterator[tuple[str, Json]]:
            return _allowed(source(), hidden_round(pit_boss))

        by, is_agreed = pit_boss.username, bool(upload.seen)
        with checking.checked(allowed, by=by, to_book=is_agreed, watch=watch) as file:
            if not upload.agrees_to(preview.shown):
                template = "tables/imports/preview.html"
                return upload.previewed(template, {"preview": preview}, preview.shown, preview.new)
            upload.sender(Role.PIT)  # a long check gives time for their access to end
            done = importer.book(
                file, upload.name, id=run.job.id, digest=source.digest, progress=booked
            )
    return upload.booked(_outcome(done))


def _allowed(records: Iterator[tuple[str, Json]], hidden: str | None) -> Iterator[tuple[str, Json]]:
    """Refuses what only the import_rounds command may book."""
    for where, data in records:
        # Even a refusal would tell them what the books hold.
        if hidden and round_ids.key(str(data.get("id"))) == round_ids.key(hidden):
            raise BadInput(
                "round-hidden",
                f"{where}: round {hidden} was drawn for your second look, "
                "so leave it out or have another pit boss import the file",
            )
        if data.get("corrections") or data.get("approvals"):
            raise BadInput(
                "signatures-in-upload",
                f"{where}: the round carries other people's signatures, "
                "so only the import_rounds command can book it",
            )
        yield where, data


def _outcome(done: Import) -> str:
    said = f"Booked {done.rounds:,} round{pluralize(done.rounds)} as entered late."
    if done.payments:
        said += f" Recorded what was paid in {done.payments:,} that the books already held."
    if done.skipped:
        said += f" Skipped {done.skipped:,} already booked."
    if left := done.unbooked.count():
        said += f" Could not book {left:,}: see below."
    return said
