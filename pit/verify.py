"""The checks of the findings queue and the cameras' pictures that `verify` runs."""

from itertools import islice

from django.db.models import Exists, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce

from integrity.verify.report import MAX_LISTED, Verification
from pit.models import Review, State, Ticket
from tables.cameras import pictures
from tables.models import Finding


def check_queue(report: Verification) -> None:
    """The findings queue is an index of history, so an edit to it could bury a finding."""
    state = Review.objects.filter(finding=OuterRef("pk")).order_by("-link").values("state")[:1]
    tickets = Ticket.objects.filter(
        finding=OuterRef("pk"),
        table=OuterRef("chain"),
        kind=OuterRef("kind"),
        rank_cents=Coalesce(OuterRef("cost_cents"), 1),
        state=OuterRef("reviewed"),
    )
    findings = Finding.objects.annotate(reviewed=Coalesce(Subquery(state), Value(State.OPEN)))
    wrong = findings.filter(~Exists(tickets)).order_by("id").values_list("round_id", "kind")
    for round_id, kind in wrong[:MAX_LISTED]:
        what = f"its {kind} finding is missing from the queue, or is not there as it was sealed"
        report.add(f"round {round_id}", what, round_id=str(round_id))


def check_pictures(report: Verification) -> None:
    """A picture that is gone is no damage: they are kept for a time, and no backup has them."""
    for round_id in islice(pictures.altered(), MAX_LISTED):
        what = "a picture of its cards no longer matches its hash"
        report.add(f"round {round_id}", what, round_id=round_id)
