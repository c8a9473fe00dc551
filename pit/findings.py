"""The findings queue: what is waiting, and what the pit did about it."""

from typing import Final

from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from casino.roles import check_may_see
from casino.seen import check
from paigow.errors import BadInput, Conflict, NotAllowed
from pit import access, finding_cards
from pit.dealer_errors import made_by
from pit.models import Review, State, Ticket
from tables.live import step_authors
from tables.models import Correction, Finding, PlayedHand, Round
from tables.rounds import records

KINDS: Final = {
    "house-way": "Mis-set",
    "foul": "Foul",
    "outcome": "Wrong call",
    "camera": "Camera overruled",
    "payout": "Wrong payout",
    "commission": "Commission",
    "fee": "Fee",
    "limit": "Out of limits",
    "rotation": "Bank held too long",
    "void": "Void after cards",
    "irregularity": "Irregularity",
    "second-look": "Second look",
    "approval": "No approval",
    "rules": "Other rules",
    "meter": "Meter",
}
UNRESOLVED: Final = (State.OPEN, State.ESCALATED)


def tickets_for(staff: Staff) -> QuerySet[Ticket]:
    """The queue as one person may see it, costliest first."""
    tickets = Ticket.objects.order_by("-rank_cents", "-finding_id")
    if hidden := access.hidden_from(staff):
        tickets = tickets.exclude(finding__in=Finding.objects.filter(records.telling_of(hidden)))
    return tickets


def after(tickets: QuerySet[Ticket], finding_id: int) -> QuerySet[Ticket]:
    """Those that rank below a finding. Paging by number would skip some after each review."""
    rank = Subquery(Ticket.objects.filter(pk=finding_id).values("rank_cents"))
    below = Q(rank_cents__lt=rank) | Q(finding_id__lt=finding_id)
    return tickets.filter(below, rank_cents__lte=rank)


def version(finding: Finding) -> object:
    """What a review is made on. `finding` comes from `with_detail`."""
    return [review.link for review in finding.reviews.all()], vars(finding)["corrected_at_link"]


def with_detail(findings: QuerySet[Finding]) -> list[Finding]:
    """Adds all that pit/finding.html shows, in a fixed number of queries."""
    found = list(_with_reviews(findings))
    reliefs = step_authors.across_reliefs(Round.objects.filter(pk__in={f.round_id for f in found}))
    dealers = [made_by(reliefs, f.round_id, f.kind, f.seat, f.round.dealer_id) for f in found]
    staff = Staff.objects.in_bulk(set(dealers), field_name="username")
    layouts = finding_cards.layouts(found)
    for finding, username in zip(found, dealers, strict=True):
        vars(finding)["dealer"] = staff.get(username)
        vars(finding)["layouts"] = layouts.get(finding.round_id, ())
    return found


def _with_reviews(findings: QuerySet[Finding]) -> QuerySet[Finding]:
    gainers = PlayedHand.objects.filter(round=OuterRef("round"), seat=OuterRef("gained_by"))
    gainer = gainers.order_by("version")
    later = Correction.objects.filter(round=OuterRef("round"), link__gt=OuterRef("link"))
    return (
        findings.select_related("round")
        .defer("round__record", "round__result")
        .prefetch_related("reviews")
        .annotate(
            gainer=Subquery(gainer.values("player")[:1]),
            corrected_at_link=Subquery(later.order_by("-link").values("link")[:1]),
        )
    )


def review(
    finding: Finding, staff: Staff, state: State, note: str, seen: str | None = None
) -> None:
    """Acknowledges or escalates a finding."""
    round = finding.round
    check_may_see(staff, round.id)
    if state == State.ESCALATED and not note:
        raise BadInput("reason-needed", "Add a note that says why you are escalating it.")
    if state == State.ACKNOWLEDGED and (did := access.people_involved(round).get(staff.username)):
        raise NotAllowed(
            "needs-second-person", f"You {did} this round, so another pit boss must acknowledge it."
        )
    with locks.locked_transaction(round.table_id):
        last = finding.reviews.last()
        if last and last.state == state:
            raise Conflict("already-reviewed", f"{last.by} has already {state} this finding.")
        check(
            seen, version(_with_reviews(Finding.objects.all()).get(pk=finding.pk)), "This finding"
        )
        row = Review(finding=finding, state=state, note=note, by=staff.username, at=timezone.now())
        chain.seal(round.table_id, f"round {round.id}", [row])
        Ticket.objects.filter(finding=finding).update(state=state)
