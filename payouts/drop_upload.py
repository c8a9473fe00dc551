"""The job behind the page for importing the drop."""

from typing import Final

from casino import jobs, uploads
from casino.models import Role
from paigow.documents import Json
from payouts import drop_import, pending_drops

COUNTS_SHOWN: Final = 200


@uploads.task
def check_or_book(run: jobs.Run, upload: uploads.Upload) -> Json:
    if upload.seen:
        pending_drops.finish()  # this job's own, if it was cut off
    with upload.open() as content:
        counts = drop_import.read(content, upload.order)
    by = upload.sender(Role.ACCOUNTING).username
    shown = [(counted.count, counted.earlier_cents) for counted in counts if counted.changes]
    if upload.agrees_to(shown) or (upload.seen and not shown):
        said, left = drop_import.book(counts, by, upload.name, run.progress)
        return upload.booked(f"{said} Could not book {len(left):,}: see below." if left else said)
    context = {
        "preview": counts[:COUNTS_SHOWN],
        "not_shown": max(len(counts) - COUNTS_SHOWN, 0),
        "left_due": drop_import.left_due(counts),
        "total_cents": sum(counted.count.cents for counted in counts),
    }
    return upload.previewed("payouts/drop_preview.html", context, shown, len(shown))
