import uuid

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from casino.forms import refusals_on
from casino.models import Role, Staff
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from casino.signatures import signature
from paigow.documents import Json
from paigow.errors import BadInput
from pit import access, corrections
from pit.changes import changes
from pit.forms import CorrectionForm, DecisionForm
from pit.models import Proposal
from pit.paging import page_of
from pit.play_form import PlayForm
from pit.views.guards import explains_refusal, visible_round
from tables.models import stored_rules
from tables.rounds import records


@for_roles(Role.PIT)
def listing(request: StaffRequest) -> HttpResponse:
    hidden = access.hidden_from(request.user)
    decided = Proposal.objects.exclude(decision=None).exclude(round=hidden or "")
    context = {
        "waiting": corrections.waiting(hidden),
        "page": page_of(decided.select_related("decision").order_by("-at"), request),
    }
    return render(request, "pit/corrections.html", context)


@for_roles(Role.PIT, only_to_act=True)
@explains_refusal
def ask(request: StaffRequest, round_id: str, void: bool = False) -> HttpResponse:
    round = visible_round(request.user, round_id)
    if not hasattr(round, "payment"):
        # A form drawn now would not show what the dealer goes on to pay, and would undo it.
        messages.error(request, corrections.UNPAID)
        return redirect("pit:round", round.id)
    whole = records.full_record(round)
    record, posted = whole.corrected(), request.POST if request.method == "POST" else None
    form = CorrectionForm(posted, initial={"id": uuid.uuid4(), "follows": len(whole.corrections)})
    play = None if void else PlayForm(posted, stored_rules(round.rules_id), record)
    context: Json = {"round": round, "form": form, "play": play}
    if form.is_valid() and (play is None or play.is_valid()):
        change = play.play(record) if play else {"void": True}
        asked = {"round_id": round.id, "asker": request.user, "change": change, **form.cleaned_data}
        with refusals_on(form):
            if "preview" not in request.POST:
                return redirect("pit:correction", corrections.ask(**asked).id)
            context |= _effect(corrections.draft(**asked), request.user)
    return render(request, "pit/correct.html", context)


@for_roles(Role.PIT)
@explains_refusal
def decide(request: StaffRequest, proposal_id: uuid.UUID) -> HttpResponse:
    proposal = get_object_or_404(Proposal.objects.select_related("decision"), pk=proposal_id)
    proposal.round = visible_round(request.user, proposal.round_id)
    form = DecisionForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_on(form):
            messages.success(request, _decide(request, proposal, **form.cleaned_data))
            return redirect("pit:round", proposal.round_id)
    pit_bosses = Staff.objects.filter(role=Role.PIT, is_active=True)
    barred = {proposal.by, *access.people_involved(proposal.round)}
    context = {
        "proposal": proposal,
        "form": form,
        "stale": corrections.is_stale(proposal),
        "why_not": corrections.why_not(proposal, request.user),
        "approvers": pit_bosses.exclude(username__in=barred),
    }
    return render(request, "pit/correction.html", context | _effect(proposal, request.user))


def _decide(
    request: StaffRequest, proposal: Proposal, approver: str, pin: str, note: str, seen: str
) -> str:
    if "decline" in request.POST:
        corrections.decline(proposal, request.user, note)
        return "The correction was dropped. The round is unchanged."
    if "approve" not in request.POST:
        raise BadInput("decision-missing", "Choose to approve or to decline.")
    if approver and not pin:
        raise BadInput("pin-missing", "Enter the second pit boss's PIN.")
    second = signature(request, approver, pin, Role.PIT) if approver else request.user
    booked = corrections.approve(proposal.id, second, seen)
    return f"Corrected. The reversal and the new entries are booked on gaming day {booked.day}."


def _effect(proposal: Proposal, reader: Staff) -> Json:
    effect = corrections.effect_of(proposal)
    return {
        "effect": effect,
        "changes": changes(effect.before, effect.after),
        "seen": fingerprint(effect.prizes),
        "hidden_round": access.hidden_from(reader),
    }
