"""Which of the server's readings a step seals. The sender only ever names one."""

from collections.abc import Sequence

from django.conf import settings

from casino.db import sql
from paigow.documents import Document, Json
from paigow.errors import Conflict
from paigow.felt import moves
from paigow.felt.state import Felt
from tables.models import Step, StoredReading, Table


def to_seal(table: Table, felt: Felt, steps: Sequence[Step], move: Document) -> list[Json]:
    """Any step seals the readings before it: one that the dealer turned down is evidence too."""
    if not (table.camera or isinstance(move, moves.Read)) or felt.stage != "cards":
        return []
    stored = sql.select(
        StoredReading,
        "WHERE table_id = %s AND round_id = %s ORDER BY id",
        table.code,
        table.round_id,
    )
    if not settings.CHUNG_DEMO:
        stored = [row for row in stored if row.content["picture"]["camera"] != Table.Camera.DRAWN]
    if isinstance(move, moves.Read):
        dealt = dealt_at(steps)
        if not any(row.key == move.reading and row.version >= dealt for row in stored):
            raise Conflict("unknown-reading", "That picture is not of this deal. Read again.")
    sealed = {reading.id for reading in felt.evidence.readings}
    return [row.content for row in stored if row.key not in sealed]


def dealt_at(steps: Sequence[Step]) -> int:
    """The table's version once the round's dice were last rolled."""
    return max((step.number for step in steps if step.kind == "dice"), default=steps[0].number)
