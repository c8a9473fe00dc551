"""Stores, for the pit to see, queued tablet steps that the server then refused."""

from contextlib import suppress
from typing import Annotated

from django.utils import timezone
from pydantic import Field, JsonValue

from casino.db import locks
from casino.history import chain
from casino.models import Staff
from paigow.documents import Document, Json, Name, Sentence, Slug
from paigow.errors import BadInput
from tables.models import RefusedStep, Step
from tables.tablet import names


class Unsent(Document):
    id: Slug
    round: Slug
    kind: Annotated[str, Field(max_length=20)]
    data: dict[str, JsonValue]
    entered_by: Name | None = None


class Refused(Document):
    reason: Sentence
    steps: Annotated[tuple[Unsent, ...], Field(min_length=1, max_length=500)]


def keep(code: str, dealer: Staff, refused: Refused) -> None:
    unsent = {step.id: step for step in refused.steps}
    with locks.locked_transaction(code):
        for model in (Step, RefusedStep):
            for known in model.objects.filter(pk__in=list(unsent)).values_list("pk", flat=True):
                unsent.pop(known, None)
        # A tablet's word on who entered a step is taken only for someone who dealt that round.
        dealt = Step.objects.filter(table=code, round_id__in={s.round for s in unsent.values()})
        dealers: dict[tuple[str, str | None], str] = {
            (round_id, by): by for round_id, by in dealt.values_list("round_id", "by")
        }
        rows = [
            RefusedStep(
                id=step.id,
                table_id=code,
                round_id=step.round,
                kind=step.kind,
                data=_for_the_pit(step.data),
                reason=refused.reason,
                by=dealers.get((step.round, step.entered_by), dealer.username),
                at=timezone.now(),
            )
            for step in unsent.values()
        ]
        if rows:
            chain.seal(code, f"round {rows[0].round_id}", rows)


def _for_the_pit(data: Json) -> Json:
    """With no PIN, and with each player's card, unless its stand-in is what was refused."""
    with suppress(BadInput):
        data = names.with_cards(data)
    return {name: value for name, value in data.items() if name != "approval"}
