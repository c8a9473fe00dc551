from django.http import HttpResponse
from django.shortcuts import render

from casino.history.models import Link
from casino.models import Role
from casino.roles import StaffRequest, for_roles
from integrity.unreadable import UNREADABLE
from paigow.documents import Json
from paigow.settlement import settle
from pit import access, findings, floor, replay, timeline
from pit.changes import changes
from pit.statement import statement
from pit.views.guards import explains_refusal, visible_round
from tables.cameras import pictures
from tables.live import play
from tables.models import RefusedStep, Round, Step, stored_rules
from tables.rounds import records


@for_roles(Role.PIT, Role.ACCOUNTING)
@explains_refusal
def page(request: StaffRequest, round_id: str) -> HttpResponse:
    if not Round.objects.filter(pk=round_id).exists():
        slip = floor.awaited_slips().filter(round_id=round_id).first()
        return render(request, "pit/no_round.html", {"id": round_id, "slip": slip}, status=404)
    round = visible_round(request.user, round_id)
    steps = timeline.steps_of(round)
    try:
        context = _settled(round, steps, request.GET.get("version"))
        context |= _at_step(steps, request.GET.get("step"))
    except UNREADABLE as damage:
        return render(request, "pit/no_round.html", {"id": round_id, "damage": damage}, status=409)
    if request.htmx:
        return render(request, "pit/felt.html", context)
    last_link = max([round.link, *(fix.link for fix in round.corrections.all())])
    shown = round.findings.exclude(records.telling_of(access.hidden_from(request.user)))
    context |= {
        "findings": findings.with_detail(shown.order_by("seat", "id")),
        "proposals": round.proposals.select_related("decision").order_by("link"),
        "refused": RefusedStep.objects.filter(table=round.table_id, round_id=round.id),
        "link": Link.objects.filter(chain=round.chain, number=last_link).first(),
    }
    return render(request, "pit/round.html", context)


def _settled(round: Round, steps: list[Step], asked: str | None) -> Json:
    """The round as it stood after correction number `asked`, or else after the last one."""
    whole, rules = records.full_record(round), stored_rules(round.rules_id)
    numbers = range(len(whole.corrections) + 1)
    version = next((number for number in numbers if str(number) == asked), numbers[-1])
    each = [whole.as_of(number) for number in numbers]
    record = each[version]
    result = settle(record, rules)
    booked = [round.result, *(fix.result for fix in round.corrections.all())][version]
    return {
        "round": round,
        "record": record,
        "result": result,
        "rules": rules,
        "corrections": [
            (fix, [] if fix.void else changes(each[number], each[number + 1]))
            for number, fix in enumerate(whole.corrections)
        ],
        "versions": numbers,
        "version": version,
        "as_booked": records.amounts(result) == booked,
        "confirmed": hasattr(round, "payment"),
        "layout": replay.as_settled(record, result, rules),
        "checks": replay.setting_checks(result, rules),
        "statement": statement(record, result, rules),
        "readings": whole.readings,
        "pictures": [pictures.find(round.id, picture) for picture in whole.pictures],
        "offers": timeline.bank_turns(round) + timeline.dragon_offers(whole),
        "holders": timeline.holders_up_to(round),
        "moments": timeline.moments(steps, whole),
    }


def _at_step(steps: list[Step], asked: str | None) -> Json:
    for index, step in enumerate(steps):
        if str(step.number) == asked:
            return {
                "layout": replay.in_play(play.felt_after(steps[: index + 1])),
                "step": step,
                "earlier": steps[index - 1] if index else None,
                "later": steps[index + 1] if steps[index + 1 :] else None,
            }
    return {"later": steps[0] if steps else None}
