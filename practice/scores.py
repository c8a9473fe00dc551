"""How dealers do in drills, beside the rules that they have missed at live tables."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import Avg, Count, Max, Q, QuerySet
from django.utils import timezone

from casino.models import Role, Staff
from paigow.documents import Json
from practice.models import Drill, Question
from practice.pay_topics import TOPICS
from tables.live.step_authors import across_reliefs
from tables.models import Finding, OtherDealer, PlayedHand, Round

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


class _Mistake(NamedTuple):
    dealer: str  # the username of whoever made it, which after a relief is not who settled
    column: str  # of the scores page: "mis_set" or "mispaid"
    rule: str


def _live_mistakes(staff: Staff | None = None) -> list[_Mistake]:
    """Everyone's, or one person's."""
    found = _findings()
    if staff:
        relieved = OtherDealer.objects.filter(dealer=staff.username).values("round")
        found = found.filter(Q(round__dealer=staff) | Q(round__in=relieved))
    # Findings are few and indexed by day, so they lead to the rounds faster than the hands do.
    reliefs = across_reliefs(Round.objects.filter(pk__in=found.values("round")))

    def made_by(round_id: str, kind: str, seat: int, settled_by: str) -> str:
        return (reliefs[round_id].of(kind, seat) if round_id in reliefs else None) or settled_by

    mis_sets = PlayedHand.objects.filter(
        mis_set=True, setting_counts=True, round__in=found.filter(kind="house-way").values("round")
    )
    mistakes = [
        _Mistake(made_by(round_id, "house-way", seat, dealer), "mis_set", rule)
        for round_id, seat, dealer, rule in mis_sets.values_list(
            "round", "seat", "round__dealer__username", "audited_rule"
        )
    ]
    for topic in TOPICS:
        rows = found.filter(topic.findings).values_list(
            "round", "kind", "seat", "round__dealer__username"
        )
        mistakes += [_Mistake(made_by(*row), "mispaid", topic.code) for row in rows]
    return [each for each in mistakes if staff is None or each.dealer == staff.username]


def by_rule(staff: Staff) -> list[RuleScore]:
    """Each rule of setting or paying that this person has missed, the weakest first."""
    live = Counter(mistake.rule for mistake in _live_mistakes(staff))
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
    live = Counter((mistake.dealer, mistake.column) for mistake in _live_mistakes())
    shown = Q(role=Role.DEALER) | Q(pk__in={staff for staff, _ in scores})
    people = Staff.objects.filter(shown, is_active=True).annotate(last=Max("drills__started_at"))
    return [
        {"staff": staff, "last": staff.last}
        | {column: live[staff.username, column] for column in ("mis_set", "mispaid")}
        | {kind: scores.get((staff.pk, kind), Score()) for kind in Drill.Kind.values}
        for staff in people.order_by("username")
    ]
