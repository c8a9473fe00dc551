"""Who may see a round, and who is too close to it to judge it."""

from casino.models import Staff
from pit.models import Sample
from tables.models import Round, Step
from tables.rounds import records


def hidden_from(staff: Staff) -> str | None:
    """The id of the round that this person is re-entering from video. There is one at most."""
    waiting = Sample.objects.filter(by=staff.username, look=None)
    return next(iter(waiting.values_list("round_id", flat=True)), None)


def people_involved(round: Round) -> dict[str, str]:
    """By username, what each person did to put a round on record. Relief dealers count."""
    record = records.full_json(round)
    steps = Step.objects.filter(table=round.table_id, round_id=round.id)
    logged = (step.get("by", "") for step in record.get("steps", ()))
    dealers = (round.dealer_id, *steps.values_list("by", flat=True), *logged)
    importers = (part.get("imported_by", "") for part in (record, *record.get("corrections", ())))
    return dict.fromkeys(importers, "imported") | dict.fromkeys(dealers, "dealt")
