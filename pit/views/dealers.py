from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.models import House, Role, Staff
from casino.roles import StaffRequest, for_roles
from paigow.documents import Json
from payouts import days
from pit import access, dealer_charts, dealers, tallies
from pit.forms import PeriodForm
from pit.tallies import Tallies

ONE_IN = round(1 / dealers.FALSE_ALARM_RATE)


@for_roles(Role.PIT)
def overview(request: StaffRequest) -> HttpResponse:
    form, counted = _period(request)
    rows = [
        (staff, counted[staff.username], dealers.checks(staff.username, counted))
        for staff in Staff.objects.filter(username__in=counted)
    ]
    context = {
        "form": form,
        "rows": rows,
        "alerts": [(staff, check) for staff, _, checks in rows for check in checks if check.alert],
        "chart": dealer_charts.mis_set_rates((who.label, its.mis_sets) for who, _, its in rows),
        "one_in": ONE_IN,
    }
    return render(request, "pit/dealers.html", context)


@for_roles(Role.PIT)
def one(request: StaffRequest, staff_id: int) -> HttpResponse:
    dealer = get_object_or_404(Staff, pk=staff_id)
    form, counted = _period(request)
    context: Json = {"dealer": dealer, "form": form, "one_in": ONE_IN}
    if tally := counted.get(dealer.username):
        others = [gap for each in counted.values() if each is not tally for gap in each.timed]
        context |= {
            "tally": tally,
            "checks": dealers.checks(dealer.username, counted),
            "favours": dealers.favours(tally)[:5],
            "missed": [(r, n, tally.checked[r]) for r, n in tally.missed.most_common(5) if n],
            "overpaid_cents": sum(tally.overpaid_cents),
            "underpaid_cents": sum(tally.underpaid_cents),
            "others_pace": tallies.quartiles(others),
            "charts": dealer_charts.of_one(tally),
        }
    return render(request, "pit/dealer.html", context)


def _period(request: StaffRequest) -> tuple[PeriodForm, Tallies]:
    today = days.today(House.get())
    form = PeriodForm({"since": today - timedelta(days=29), "until": today} | request.GET.dict())
    if not form.is_valid():
        return form, {}
    return form, tallies.count(form.rounds().exclude(pk=access.hidden_from(request.user) or ""))
