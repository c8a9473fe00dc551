"""A round as it was first booked, and after each of its corrections."""

from contextlib import suppress
from typing import NamedTuple

from django.db.models import QuerySet

from integrity.unreadable import UNREADABLE
from paigow.record import Record
from paigow.result import Result
from paigow.settlement import settle
from tables.models import Correction, Hand, Round, stored_rules
from tables.rounds import records


class Version(NamedTuple):
    record: Record
    result: Result

    @property
    def hands(self) -> list[Hand]:
        """Unsaved: only the hands of a round as first booked have rows."""
        return records.hand_rows(self.record, self.result)


def of(round: Round) -> list[Version]:
    """Oldest first."""
    whole, rules = records.full_record(round), stored_rules(round.rules_id)
    each = (whole.as_of(count) for count in range(len(whole.corrections) + 1))
    return [Version(record, settle(record, rules)) for record in each]


def of_corrected(rounds: QuerySet[Round]) -> dict[str, list[Version]]:
    """By id, for those of `rounds` that were corrected. They are few, so each is settled again."""
    found = {}
    for round in records.with_history(rounds.filter(pk__in=Correction.objects.values("round"))):
        # A damaged round must not take a whole list down. Its replay, and verify, name it.
        with suppress(*UNREADABLE):
            found[round.id] = of(round)
    return found
