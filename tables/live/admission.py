"""Whether a table takes a step from this sender, on this version, and whose step it is."""

from casino.models import Role, Staff
from paigow.documents import Document
from paigow.errors import Conflict
from paigow.felt import moves
from paigow.felt.state import Felt
from tables.live import buy_ins
from tables.models import Step, Table

# A record holds 500 steps. The rest are kept for ending the round.
MAX_STEPS = 400


def admit(
    table: Table,
    felt: Felt,
    steps: list[Step],
    sender: Staff,
    move: Document,
    *,
    version: int | None,
    entered_by: str | None,
) -> str:
    """The username that the step is put down to. Raises Conflict."""
    by = entered_by or sender.username
    seen = table.version if version is None else version
    since = [step for step in steps if step.number > seen]
    undisturbed = seen <= table.version and all(step.kind == "handover" for step in since)
    # A number that was given to paper is the paper's, unless another tablet has dealt under it.
    on_paper = isinstance(move, moves.FinishOnPaper) and move.round == felt.round_id
    if on_paper and (undisturbed or felt.stage == "bets"):
        return by if any(step.by == by for step in steps) else sender.username
    if not table.is_active:
        raise Conflict("table-out-of-service", f"Table {table} is out of service.")
    # What a dealer entered before their relief, and could not send, is still theirs.
    if not (entered_by and undisturbed and _dealt_last(by, steps)):
        if table.dealer_id not in (None, sender.pk) and not isinstance(move, moves.Handover):
            raise Conflict(
                "other-dealer-has-table",
                f"{table.dealer} has this table now. Sign in to take it over.",
            )
        if seen != table.version:
            raise Conflict(
                "stale-version", "This screen was behind the table, so that step was not taken."
            )
        if by != sender.username:
            raise Conflict(
                "dealer-has-left", f"{by} entered that step, and no longer deals at this table."
            )
    in_record = sum(step.kind != buy_ins.STEP for step in steps)
    if in_record >= MAX_STEPS and not _may_pass_the_limit(felt, move):
        raise Conflict(
            "too-many-steps",
            f"A round has at most {MAX_STEPS} steps: finish this one on a paper slip.",
        )
    return by


def _dealt_last(username: str, steps: list[Step]) -> bool:
    """Whether any relief of this dealer's has done no more than sign in."""
    dealt = [step.by for step in steps if step.kind != "handover" or step.by == username]
    dealers = Staff.objects.filter(role=Role.DEALER, is_active=True)
    return dealt[-1] == username and dealers.filter(username=username).exists()


def _may_pass_the_limit(felt: Felt, move: Document) -> bool:
    if isinstance(move, moves.Approve):
        return not any(approval.of == "payout" for approval in felt.evidence.approvals)
    return isinstance(
        move, moves.Settle | moves.Pay | moves.FinishOnPaper | moves.Handover | moves.BuyIn
    )
