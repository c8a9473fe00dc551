"""Who did what, in rounds that changed dealers part-way."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from paigow.audit import PAYMENT_KINDS
from tables.live import play
from tables.models import Round, Step

_ANSWERED_FOR = ("cards", "read", "declare", "pay", "slip")


class Authors(NamedTuple):
    """Usernames, by seat."""

    set_by: dict[int, str]  # who entered the setting that was audited
    called_by: dict[int, str]
    paid_by: str | None

    def of(self, finding_kind: str, seat: int) -> str | None:
        """Who answers for such a finding. None means the dealer who settled the round."""
        if finding_kind in PAYMENT_KINDS:
            return self.paid_by
        by_seat = {
            "house-way": self.set_by,
            "foul": self.set_by,
            "camera": self.set_by,
            "outcome": self.called_by,
        }
        return by_seat.get(finding_kind, {}).get(seat)


def across_reliefs(rounds: QuerySet[Round]) -> dict[str, Authors]:
    """By round, for those of `rounds` in which more than one dealer had a part."""
    dealt = rounds.filter(source=Round.Source.TABLET)
    steps = Step.objects.filter(table__in=dealt.values("table"))
    handovers = steps.filter(kind="handover", round_id__in=dealt.values("pk"))
    # Most reliefs come between rounds, and a month has too many of those to replay.
    play_of_round = Step.objects.filter(
        table=OuterRef("table"), round_id=OuterRef("pk"), kind__in=_ANSWERED_FOR
    )
    by_another = Exists(play_of_round.exclude(by=OuterRef("dealer")))
    shared = Round.objects.filter(by_another, pk__in=handovers.values("round_id"))
    by_round: dict[str, list[Step]] = defaultdict(list)
    for step in steps.filter(round_id__in=shared.values("pk")).order_by("number"):
        by_round[step.round_id].append(step)
    return {round_id: _authors(its_steps) for round_id, its_steps in by_round.items()}


def _authors(steps: list[Step]) -> Authors:
    evidence = play.felt_after(steps).evidence
    payer = next((step.by for step in steps if step.kind in ("pay", "slip")), None)
    return Authors(evidence.set_by, evidence.called_by, payer)
