"""How dealers do in drills, beside the rules that they have missed at live tables."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Avg, Count, Max, Q, QuerySet
from django.utils import timezone

from casino.models import Role, Staff
from paigow.documents import Json
from practice.models import Drill, Question
from practice.pay_topics import TOPICS
from tables.models import Finding, PlayedHand

DAYS = 90
# A mistake at a live table counts for this many missed in a drill.
LIVE_WEIGHT = 3


@dataclass(frozen=True)
class Score:
    asked: int = 0
    scored: int = 0
    pace: timedelta | None = None  # the mean time of the right answers

    @property
    def percent(self) -> int:
        return 100 * self.scored // self.asked if self.asked else 0

    @property
    def missed(self) -> int:
        return self.asked - self.scored


@dataclass
class RuleScore:
    rule: str
    missed_live: int = 0
    drilled: Score = Score()

    @property
    def say(self) -> str:
        return next((topic.say for topic in TOPICS if topic.code == self.rule), self.rule)

    @property
    def weight(self) -> int:
        return LIVE_WEIGHT * self.missed_live + self.drilled.missed


def _since() -> datetime:
    return timezone.now() - timedelta(days=DAYS)


def _counted() -> QuerySet[Question]:
    """A question that was walked away from is a miss, once its time has run out."""
    over = Q(took__isnull=False) | Q(due_at__lt=timezone.now())
    return Question.objects.filter(over, asked_at__gte=_since())


def _scores(questions: QuerySet[Question], *by: str) -> dict[tuple[Any, ...], Score]:
    right = Q(right=True)
    rows = questions.values_list(*by).annotate(
        asked=Count("pk"), scored=Count("pk", filter=right), pace=Avg("took", filter=right)
    )
    return {row[: len(by)]: Score(*row[len(by) :]) for row in rows.order_by()}


def _findings() -> QuerySet[Finding]:
    return Finding.objects.filter(day__gte=_since().date())


def _mis_sets() -> QuerySet[PlayedHand]:
    # Findings are few and indexed by day, so they lead to the rounds faster than the hands do.
    found = _findings().filter(kind="house-way")
    mis_set = PlayedHand.objects.filter(mis_set=True, setting_counts=True)
    return mis_set.filter(round__in=found.values("round")).order_by()


def _mispaid() -> QuerySet[Finding]:
    return _findings().filter(reduce(or_, (topic.findings for topic in TOPICS))).order_by()


def by_rule(staff: Staff) -> list[RuleScore]:
    """Each rule of setting or paying that this person has missed, the weakest first."""
    mis_sets = _mis_sets().filter(round__dealer=staff).values_list("audited_rule")
    live = dict(mis_sets.annotate(Count("pk")))
    mispaid = _mispaid().filter(round__dealer=staff)
    live |= {topic.code: mispaid.filter(topic.findings).count() for topic in TOPICS}
    rules = {rule: RuleScore(rule, count) for rule, count in live.items()}
    drilled = _counted().filter(drill__staff=staff).exclude(rule="")
    for (rule,), score in _scores(drilled, "rule").items():
        rules.setdefault(rule, RuleScore(rule)).drilled = score
    return sorted((r for r in rules.values() if r.weight), key=lambda r: (-r.weight, r.rule))


def weights(staff: Staff) -> dict[str, int]:
    return {score.rule: score.weight for score in by_rule(staff)}


def by_kind(staff: Staff) -> dict[str, Score]:
    scores = _scores(_counted().filter(drill__staff=staff), "drill__kind")
    return {kind: scores.get((kind,), Score()) for kind in Drill.Kind.values}


def by_drill(drills: list[Drill]) -> list[tuple[Drill, Score]]:
    scores = _scores(_counted().filter(drill__in=drills), "drill")
    return [(drill, scores.get((drill.pk,), Score())) for drill in drills]


def by_dealer() -> list[Json]:
    """A row for each active dealer, and for anyone else who has drilled."""
    scores = _scores(_counted(), "drill__staff", "drill__kind")
    live = {
        name: dict(mistakes.values_list("round__dealer").annotate(Count("pk")))
        for name, mistakes in (("mis_set", _mis_sets()), ("mispaid", _mispaid()))
    }
    shown = Q(role=Role.DEALER) | Q(pk__in={staff for staff, _ in scores})
    people = Staff.objects.filter(shown, is_active=True).annotate(last=Max("drills__started_at"))
    return [
        {"staff": staff, "last": staff.last}
        | {name: counts.get(staff.username, 0) for name, counts in live.items()}
        | {kind: scores.get((staff.pk, kind), Score()) for kind in Drill.Kind.values}
        for staff in people.order_by("username")
    ]
