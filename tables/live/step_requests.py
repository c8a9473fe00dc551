"""Reads a step, or an approval, out of a request's body. The tablet and the API share this."""

from typing import Annotated

from django.http import HttpRequest
from pydantic import Field, StrictInt

from casino.models import Role, Staff
from casino.signatures import signature
from paigow.documents import Document, Json, Name, Slug
from paigow.errors import BadInput, quote
from paigow.felt import moves
from tables.live.play import StepRequest


class Signature(Document):
    """A pit boss's username and PIN. The PIN is checked, and never stored."""

    by: Name
    pin: Annotated[str, Field(max_length=8)]


class WithApproval(Document):
    approval: Signature | None = None


class Envelope(WithApproval):
    id: Slug
    version: Annotated[StrictInt, Field(ge=0)]


class QueuedBy(Document):
    """What a tablet adds to a step that could not be sent at once."""

    entered_by: Name | None = None


def read_tablet_step(request: HttpRequest, kind: str, body: Json) -> StepRequest:
    step = {name: value for name, value in body.items() if name != "entered_by"}
    waited = QueuedBy.read({"entered_by": body.get("entered_by")})
    return read_step(request, kind, step)._replace(entered_by=waited.entered_by)


def read_step(request: HttpRequest, kind: str, body: Json) -> StepRequest:
    if kind not in moves.KINDS:
        raise BadInput("unknown-step", f"{quote(kind)} is not a step")
    said = {name: value for name, value in body.items() if name not in Envelope.model_fields}
    envelope = Envelope.read({name: value for name, value in body.items() if name not in said})
    move = moves.KINDS[kind].read(said)
    return StepRequest(kind, envelope.id, envelope.version, move, approver(request, body))


def approver(request: HttpRequest, body: Json) -> Staff | None:
    try:
        signed = WithApproval.read({"approval": body.get("approval")}).approval
    except BadInput:
        # The usual message would quote the PIN back.
        raise BadInput(
            "bad-approval", 'approval: give a pit boss as {"by": "NAME", "pin": "DIGITS"}'
        ) from None
    return signature(request, signed.by, signed.pin, Role.PIT) if signed else None
