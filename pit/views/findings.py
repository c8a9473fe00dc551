from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from casino.forms import refusals_on
from casino.models import Role
from casino.roles import StaffRequest, check_may_see, for_roles
from pit import findings
from pit.forms import QueueForm, QueuePlaceForm, ReviewForm
from pit.models import State
from pit.paging import PAGE_SIZE
from pit.views.guards import explains_refusal
from tables.models import Finding

COUNT_TO = 99


@for_roles(Role.PIT)
def queue(request: StaffRequest) -> HttpResponse:
    form = QueueForm(request.GET)
    tickets = findings.tickets_for(request.user)
    if not form.is_valid():
        tickets = tickets.none()
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    state = chosen.pop("state", State.OPEN)
    tickets = tickets.filter(**chosen)
    listed, place = tickets.filter(state=state), QueuePlaceForm(request.GET)
    if place.is_valid():
        listed = findings.after(listed, place.cleaned_data["after"])
    rows = list(listed.values_list("finding_id", flat=True)[: PAGE_SIZE + 1])
    ids, more = rows[:PAGE_SIZE], len(rows) > PAGE_SIZE
    found = {each.pk: each for each in findings.with_detail(Finding.objects.filter(pk__in=ids))}
    counts = {each: tickets.filter(state=each)[: COUNT_TO + 1].count() for each in State}
    context = {
        "form": form,
        "state": state,
        "tabs": {each: f"{COUNT_TO}+" if n > COUNT_TO else n for each, n in counts.items()}.items(),
        "continued": place.is_valid(),
        "next_after": ids[-1] if more else None,
        "findings": [found[pk] for pk in ids if pk in found],
    }
    return render(request, "pit/findings.html", context)


@for_roles(Role.PIT)
@require_POST
@explains_refusal
def review(request: StaffRequest, finding_id: int) -> HttpResponse:
    finding = get_object_or_404(Finding, pk=finding_id)
    check_may_see(request.user, finding.round_id)
    if finding.code == "meter-prize-changed":
        check_may_see(request.user, finding.about or "")
    form = ReviewForm(request.POST)
    with refusals_on(form):
        if form.is_valid():
            findings.review(finding, request.user, **form.cleaned_data)
    errors = [str(error) for field in form.errors.values() for error in field]
    if request.htmx:
        context = {
            "finding": findings.with_detail(Finding.objects.filter(pk=finding_id))[0],
            "errors": errors,
            "note": request.POST.get("note", "") if errors else "",
        }
        return render(request, "pit/finding.html", context)
    for error in errors:
        messages.error(request, error)
    return redirect("pit:round", finding.round_id)
