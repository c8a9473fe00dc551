from django.contrib import messages
from django.db.models import Max, Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from casino.forms import refusals_on
from casino.models import House, Role
from casino.roles import StaffRequest, for_roles
from payouts import days
from pit import access, second_look
from pit.forms import DrawForm, NoVideoForm
from pit.models import Sample
from pit.paging import page_of
from pit.play_form import PlayForm
from tables.models import Step, stored_rules
from tables.rounds import records


@for_roles(Role.PIT, only_to_act=True)
def listing(request: StaffRequest) -> HttpResponse:
    form = DrawForm(request.POST or None, initial={"day": days.today(House.get())})
    if form.is_valid():
        with refusals_on(form):
            return redirect("pit:look", second_look.draw(request.user, **form.cleaned_data).pk)
    samples = Sample.objects.select_related("look", "round__dealer").order_by("-at")
    context = {
        "form": form,
        "mine": access.hidden_from(request.user),
        "page": page_of(samples.defer("round__record", "round__result"), request),
    }
    return render(request, "pit/looks.html", context)


@for_roles(Role.PIT, only_to_act=True)
def enter(request: StaffRequest, round_id: str) -> HttpResponse:
    sample = get_object_or_404(Sample, pk=round_id, by=request.user.username)
    if hasattr(sample, "look"):
        if request.method == "POST":
            messages.error(request, "This second look was already filed, so nothing was changed.")
        return redirect("pit:round", round_id)
    round, giving_up = sample.round, "give-up" in request.POST
    rules = stored_rules(round.rules_id)
    posted = request.POST if request.method == "POST" and not giving_up else None
    play = PlayForm(posted, rules)
    no_video = NoVideoForm(request.POST if giving_up else None)
    with refusals_on(no_video if giving_up else play):
        if no_video.is_valid():
            second_look.give_up(sample, no_video.cleaned_data["why"])
            messages.info(request, f"Round {round.id} is on record as not reviewed.")
            return redirect("pit:looks")
        if play.is_valid():
            seen = play.play(records.full_record(round))
            if found := second_look.enter(sample, seen).differences:
                messages.warning(request, f"Your entry gave {found} finding{pluralize(found)}.")
            else:
                messages.success(request, "Your entry agrees with the record.")
            return redirect("pit:round", round.id)
    steps = Step.objects.filter(table=round.table_id, round_id=round.id)
    context = {
        # Only what it takes to find the round on video.
        "round": {"id": round.id, "table": round.table_id, "at": round.at},
        "span": steps.aggregate(first=Min("at"), last=Max("at")),
        "game": rules.title,
        "play": play,
        "no_video": no_video,
    }
    return render(request, "pit/look.html", context)
