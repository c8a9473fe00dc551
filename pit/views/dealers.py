from collections.abc import Mapping
from datetime import date, timedelta
from statistics import median

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from casino.charts import Bar, bar_chart
from casino.models import House, Role, Staff
from casino.roles import StaffRequest, for_roles
from paigow.documents import Json
from paigow.money import dollars
from payouts import days
from pit import access, dealers, tallies
from pit.forms import PeriodForm
from pit.tallies import Tallies, Tally

HALF_WIDTH = 560


@for_roles(Role.PIT)
def overview(request: StaffRequest) -> HttpResponse:
    form, counted = _period(request)
    rows = [
        (staff, counted[staff.username], dealers.checks(staff.username, counted))
        for staff in Staff.objects.filter(username__in=counted)
    ]
    bars = [
        Bar(
            str(staff),
            check.share,
            None if check.too_few else (0, check.expected.high / check.sample),
        )
        for staff, _, (check, *_) in rows
    ]
    context = {
        "form": form,
        "rows": rows,
        "alerts": [(staff, check) for staff, _, checks in rows for check in checks if check.alert],
        "chart": bar_chart("Mis-set rate by dealer", bars, "{:.1%}".format, 1200),
        "one_in": round(1 / dealers.FALSE_ALARM_RATE),
    }
    return render(request, "pit/dealers.html", context)


@for_roles(Role.PIT)
def one(request: StaffRequest, staff_id: int) -> HttpResponse:
    dealer = get_object_or_404(Staff, pk=staff_id)
    form, counted = _period(request)
    context: Json = {"dealer": dealer, "form": form, "one_in": round(1 / dealers.FALSE_ALARM_RATE)}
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
            "charts": _charts(tally),
        }
    return render(request, "pit/dealer.html", context)


def _period(request: StaffRequest) -> tuple[PeriodForm, Tallies]:
    today = days.today(House.get())
    form = PeriodForm({"since": today - timedelta(days=29), "until": today} | request.GET.dict())
    if not form.is_valid():
        return form, {}
    return form, tallies.count(form.rounds().exclude(pk=access.hidden_from(request.user) or ""))


def _charts(tally: Tally) -> Json:
    def by_day(values: Mapping[date, float]) -> list[Bar]:
        return [Bar(f"{day:%b} {day.day}", values.get(day, 0)) for day in sorted(tally.days)]

    pace = {day: round(median(gaps)) for day, gaps in tally.gaps.items()}
    dice = [
        Bar(str(total), check.count, None if check.too_few else check.expected[:2])
        for total, check in zip(
            sorted(dealers.THREE_DICE), dealers.dice_checks(tally), strict=False
        )
    ]
    paid = by_day(tally.mispaid_cents_on)
    return {
        "missed": bar_chart("Mis-sets by day", by_day(tally.missed_on), width=HALF_WIDTH),
        "paid": bar_chart("Net overpayment by day", paid, lambda c: dollars(round(c)), HALF_WIDTH),
        "pace": bar_chart("Seconds a round, by day", by_day(pace), width=HALF_WIDTH),
        "dice": bar_chart("Dice totals", dice, width=HALF_WIDTH),
    }
