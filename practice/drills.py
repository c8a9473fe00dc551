"""Runs a drill: deals each question, keeps its clock, and marks its answer."""

from collections.abc import Mapping
from datetime import timedelta
from random import Random
from typing import Protocol

from django.utils import timezone

from casino.db import locks
from casino.models import Staff
from paigow.documents import Json
from paigow.errors import BadInput
from paigow.rules import RuleSet
from practice import paying_drill, scores, setting_drill
from practice.models import Drill, Question


class DrillKind(Protocol):
    """What a drill's module provides. Each question is a round record, marked by settling it."""

    QUESTIONS: int
    SECONDS: int

    def ask(self, rng: Random, rules: RuleSet, missed: Mapping[str, int]) -> tuple[Json, str]: ...
    def pose(self, record: Json, rules: RuleSet) -> Json: ...
    def read(self, record: Json, said: Mapping[str, str]) -> Json: ...
    def mark(self, record: Json, answer: Json, rules: RuleSet) -> Json: ...


KINDS: dict[str, DrillKind] = {Drill.Kind.SET: setting_drill, Drill.Kind.PAY: paying_drill}


def start(rng: Random, staff: Staff, kind: str, digest: str | None) -> Drill:
    with locks.locked_transaction():
        drill = Drill.objects.create(
            staff=staff, kind=kind, rules_id=digest, started_at=timezone.now()
        )
    ask(rng, drill, 1)
    return drill


def ask(rng: Random, drill: Drill, number: int) -> None:
    """Deals question `number`, unless a double tap has dealt it already."""
    kind = KINDS[drill.kind]
    # Dealt outside the transaction, which a live table may be waiting for.
    record, rule = kind.ask(rng, drill.rule_set, scores.weights(drill.staff))
    with locks.locked_transaction():
        now = timezone.now()
        clock = {"asked_at": now, "due_at": now + timedelta(seconds=kind.SECONDS)}
        drill.questions.get_or_create(
            number=number, defaults={"record": record, "rule": rule, **clock}
        )


def answer(question: Question, said: Mapping[str, str]) -> None:
    """Marks the first answer. An unfinished one is refused while there is time to finish it."""
    kind, rules = KINDS[question.drill.kind], question.drill.rule_set
    took = timezone.now() - question.asked_at
    in_time = took <= question.allowed
    try:
        given = kind.read(question.record, said)
    except BadInput:
        if in_time:
            raise
        given = {}
    right = in_time and kind.mark(question.record, given, rules)["right"]
    with locks.locked_transaction():
        unanswered = Question.objects.filter(pk=question.pk, took=None)
        unanswered.update(answer=given, took=took, right=right)
