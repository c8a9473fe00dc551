"""Two people change a settled round: one asks, and another approves."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from casino.db import locks
from casino.history import chain
from casino.models import Role, Staff
from casino.roles import check_may_see
from casino.seen import check
from paigow.documents import Json
from paigow.errors import BadInput, Conflict, NotAllowed
from paigow.record import Correction, Record
from paigow.settlement import settle
from pit import access
from pit.models import Decision, Proposal
from pit.statement import statement
from tables import models
from tables.models import Payment, Round, stored_rules
from tables.rounds import booking, meter, records
from tables.rounds.meter import Prize, Recount

UNPAID = "The dealer has not confirmed payment, so this cannot be corrected yet."


class PaidChange(NamedTuple):
    """What the books say that a position was paid, before a correction and after it."""

    seat: int | None  # None for the house as a whole
    before_cents: int
    after_cents: int
    whose: str = ""  # of a wager or a backer behind that seat

    @property
    def change_cents(self) -> int:
        return self.after_cents - self.before_cents


class Effect(NamedTuple):
    before: Record
    after: Record
    shifts: list[PaidChange]
    meters: list[Recount]  # only while the proposal can still be approved

    @property
    def prizes(self) -> list[Prize]:
        """The only part of an effect that later play can change. An approval form repeats it."""
        return [prize for count in self.meters for prize in count.prizes]


def waiting(hidden_round: str | None) -> QuerySet[Proposal]:
    return Proposal.objects.filter(decision=None).exclude(round=hidden_round or "").order_by("at")


def effect_of(proposal: Proposal) -> Effect:
    """What a proposal does to the round as its asker saw it. BadInput if that cannot settle."""
    whole, rules = records.full_record(proposal.round), stored_rules(proposal.round.rules_id)
    before = whole.as_of(proposal.follows)
    fix = _as_correction(proposal, proposal.by)
    after = before.model_copy(update={"corrections": (fix,)}).corrected()
    was, now = (statement(record, settle(record, rules), rules) for record in (before, after))

    def shifts() -> Iterator[PaidChange]:
        for place, account in sorted((was.accounts | now.accounts).items()):
            paid = [e.accounts[place].paid_cents if place in e.accounts else 0 for e in (was, now)]
            yield PaidChange(account.seat, paid[0], paid[1], account.whose)
        yield PaidChange(None, was.house_paid_cents, now.house_paid_cents)

    waits = len(whole.corrections) == proposal.follows
    counted = meter.recount(proposal.round, before, after) if waits else []
    return Effect(before, after, list(shifts()), counted)


def draft(
    id: UUID, round_id: str, asker: Staff, reason: str, change: Json, follows: int
) -> Proposal:
    """A proposal that could be made now, unsaved. `follows` counts the corrections it knows of."""
    check_may_see(asker, round_id)
    proposal = Proposal(
        id=id,
        round=Round.objects.get(pk=round_id),
        follows=follows,
        reason=reason,
        change=change,
        by=asker.username,
        at=timezone.now(),
    )
    if not Payment.objects.filter(round=round_id).exists():
        raise Conflict("payment-unconfirmed", UNPAID)
    if is_stale(proposal):
        raise Conflict(
            "stale-page", "This round was corrected while you were typing. Open it again."
        )
    if follows >= booking.MAX_CORRECTIONS:
        raise Conflict(
            "too-many-corrections",
            f"A round can be corrected {booking.MAX_CORRECTIONS} times at most.",
        )
    before, after, *_ = effect_of(proposal)
    if before.void and after.void:
        raise Conflict("already-void", "This round is already void.")
    if _play(before) == _play(after):
        raise BadInput("nothing-changed", "Nothing here differs from the round as it stands.")
    return proposal


def ask(id: UUID, round_id: str, asker: Staff, reason: str, change: Json, follows: int) -> Proposal:
    table = Round.objects.get(pk=round_id).table_id
    with locks.locked_transaction(table):
        for sent in Proposal.objects.filter(pk=id):
            if (sent.round_id, sent.reason, sent.change) != (round_id, reason, change):
                raise Conflict(
                    "form-already-sent",
                    "This form has already been sent. Open the round to ask again.",
                )
            return sent
        proposal = draft(id, round_id, asker, reason, change, follows)
        chain.seal(table, f"round {round_id}", [proposal])
    return proposal


def approve(proposal_id: UUID, approver: Staff, seen: str | None = None) -> models.Correction:
    """Books a proposal. Of two approvals at once, one books and the other gets a Conflict."""
    proposal = Proposal.objects.select_related("round").get(pk=proposal_id)
    round = proposal.round
    before = records.full_record(Round.objects.get(pk=round.id)).as_of(proposal.follows)
    asked = {"corrections": (_as_correction(proposal, approver.username),)}
    after = before.model_copy(update=asked).corrected()
    with meter.counted_ahead(round, before, after), locks.locked_transaction(round.table_id):
        _check_undecided(proposal)
        if reason := why_not(proposal, approver):
            raise NotAllowed("needs-second-person", reason)
        if is_stale(proposal):
            raise Conflict(
                "stale-page",
                "The round has been corrected since this was asked for, so it no longer shows "
                "what would change. Decline it, and ask again if it is still needed.",
            )
        locks.hold_property()
        check(seen, effect_of(proposal).prizes, "What this does to meter prizes")
        fix = _as_correction(proposal, approver.username)
        decision = Decision(proposal=proposal, approved=True, by=approver.username, at=fix.at)
        return booking.correct(proposal.round_id, fix, [decision])


def decline(proposal: Proposal, staff: Staff, note: str) -> None:
    """Declines another's proposal, which needs a note, or withdraws one's own."""
    check_may_see(staff, proposal.round_id)
    if staff.username != proposal.by:
        if reason := why_not(proposal, staff):
            raise NotAllowed("needs-second-person", reason)
        if not note:
            raise BadInput("reason-needed", "Add a note that says why you are declining it.")
    table = proposal.round.table_id
    with locks.locked_transaction(table):
        _check_undecided(proposal)
        row = Decision(
            proposal=proposal, approved=False, note=note, by=staff.username, at=timezone.now()
        )
        chain.seal(table, f"round {proposal.round_id}", [row])


def why_not(proposal: Proposal, staff: Staff) -> str | None:
    """What keeps someone from being a proposal's second person."""
    if staff.role != Role.PIT or not staff.is_active:
        return "Only a pit boss can decide a correction."
    if staff.username == proposal.by:
        return f"{staff} asked for this correction, so someone else must approve it."
    if did := access.people_involved(proposal.round).get(staff.username):
        return f"{staff} {did} this round, so someone else must decide."
    if access.hidden_from(staff) == proposal.round_id:
        return f"{staff} has this round for a second look, and cannot see it yet."
    return None


def is_stale(proposal: Proposal) -> bool:
    return models.Correction.objects.filter(round=proposal.round_id).count() != proposal.follows


def _check_undecided(proposal: Proposal) -> None:
    for decision in Decision.objects.filter(proposal=proposal):
        raise Conflict(
            "already-decided", f"This was already {str(decision).lower()} by {decision.by}."
        )


def _as_correction(proposal: Proposal, approver: str) -> Correction:
    signed = {"asked_by": proposal.by, "approved_by": approver, "at": timezone.now()}
    return Correction.read(proposal.change | signed | {"reason": proposal.reason})


def _play(record: Record) -> object:
    return record.void, record.dice, record.bank, {hand.seat: hand for hand in record.hands}
