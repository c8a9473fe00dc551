from random import SystemRandom

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from casino.charts import Bar, bar_chart
from casino.models import Role, Staff
from casino.roles import EVERYONE, StaffRequest, for_roles
from paigow.documents import Json
from paigow.errors import BadInput
from practice import drills, games, paying_drill, scores
from practice.models import Drill, Question

RECENT_DRILLS = 20


@for_roles(*EVERYONE, only_to_act=True)
def home(request: StaffRequest) -> HttpResponse:
    context = {
        "kinds": drills.KINDS,
        "games": dict.fromkeys(drills.KINDS, games.on_the_floor()),
        "scores": scores.by_kind(request.user),
        "rules": scores.by_rule(request.user)[:5],
        "days": scores.DAYS,
    }
    return render(request, "practice/home.html", context)


@for_roles(*EVERYONE, only_to_act=True)
@require_POST
def start(request: StaffRequest, kind: str) -> HttpResponse:
    if kind not in drills.KINDS:
        raise Http404
    offered, digest = games.on_the_floor(), request.POST.get("rules") or None
    if digest not in (offered or [None]):
        messages.warning(request, "No table plays those rules now. Choose again.")
        return redirect("practice:home")
    return redirect("practice:drill", drills.start(SystemRandom(), request.user, kind, digest).pk)


@for_roles(*EVERYONE, only_to_act=True)
@never_cache
def drill(request: StaffRequest, drill_id: int) -> HttpResponse:
    drill = get_object_or_404(Drill, pk=drill_id, staff=request.user)
    question, refusal = _latest(drill), ""
    # Each form names its question, so a double tap cannot answer or skip the next one.
    if request.POST.get("number") == str(question.number):
        try:
            if "next" not in request.POST:
                drills.answer(question, request.POST)
            elif question.took is not None and question.number < drills.KINDS[drill.kind].QUESTIONS:
                drills.ask(SystemRandom(), drill, question.number + 1)
        except BadInput as error:
            refusal = str(error)
    if request.method == "POST" and not refusal:
        return redirect("practice:drill", drill.pk)
    context = _question(drill, question) | {"refusal": refusal}
    for seat in context.get("seats", ()):
        fields = ("call", *paying_drill.TYPED)
        seat["typed"] = {name: request.POST.get(f"{name}-{seat['number']}", "") for name in fields}
    return render(request, f"practice/drill_{drill.kind}.html", context)


def _latest(drill: Drill) -> Question:
    question = drill.questions.last()
    if question is None:
        raise Http404
    return question


def _question(drill: Drill, question: Question) -> Json:
    kind, rules = drills.KINDS[drill.kind], drill.rule_set
    answered = question.took is not None
    asked = list(drill.questions.all())
    context = {
        "drill": drill,
        "rules": rules,
        "question": question,
        "answered": answered,
        "progress": asked + [None] * (kind.QUESTIONS - len(asked)),
        "left_ms": int(question.left_at(timezone.now()).total_seconds() * 1000),
        "allowed_ms": int(question.allowed.total_seconds() * 1000),
        "score": answered and question.number == kind.QUESTIONS and scores.by_drill([drill])[0][1],
    }
    if answered:
        return context | kind.mark(question.record, question.answer, rules)
    return context | kind.pose(question.record, rules)


@for_roles(Role.PIT)
def all_scores(request: StaffRequest) -> HttpResponse:
    context = {"rows": scores.by_dealer(), "days": scores.DAYS}
    return render(request, "practice/scores.html", context)


@for_roles(Role.PIT)
def dealer_scores(request: StaffRequest, staff_id: int) -> HttpResponse:
    staff = get_object_or_404(Staff, pk=staff_id)
    recent = scores.by_drill(list(staff.drills.order_by("-started_at")[:RECENT_DRILLS]))
    recent = [(drill, score) for drill, score in recent if score.asked]
    bars = [
        Bar(f"{timezone.localtime(drill.started_at):%d %b}", score.percent)
        for drill, score in reversed(recent)
    ]
    context = {
        "staff": staff,
        "scores": scores.by_kind(staff),
        "rules": scores.by_rule(staff),
        "recent": recent,
        "chart": bar_chart("Share right in each drill", bars, "{:.0f}%".format, width=560),
        "days": scores.DAYS,
    }
    return render(request, "practice/dealer.html", context)
