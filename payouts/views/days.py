"""The accountant's pages: the gaming days, their drop, their variances and their close."""

from collections.abc import Callable
from datetime import date, timedelta

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.models import House, Job, Role
from casino.roles import StaffRequest, for_roles
from paigow.errors import BadInput
from payouts import closing, days, drop, pack, reckoning
from payouts.forms import CloseForm, DayField, DropsForm, ExplanationForm, RecountForm
from payouts.models import ChipSlip, Drop, Tray
from payouts.reports import figures
from payouts.reports.base import Query
from payouts.reports.rake import Rake
from payouts.reports.table_win import Master, Variance
from payouts.views import reports

RECENT_DAYS = 14


class _GoToForm(forms.Form):
    day = DayField(label="Another day")


@for_roles(Role.ACCOUNTING)
def home(request: StaffRequest) -> HttpResponse:
    form = _GoToForm(request.GET or None)
    if form.is_valid():
        return redirect("payouts:day", form.cleaned_data["day"])
    house = House.get()
    today, through = days.current(house), closing.closed_through()
    query = Query(today - timedelta(days=RECENT_DAYS - 1), today, "day")
    rake = Rake().sheet(query)
    lines = {today: {"key": today}}
    counted = [Master().sheet(query), Variance().sheet(query)] if house.chip_counts else []
    for sheet in (rake, *counted):
        for row in sheet.rows:
            lines[row.cells["key"]] = row.cells | lines.get(row.cells["key"], {})
    context = {
        "today": today,
        "through": through,
        "days": [lines[day] for day in sorted(lines, reverse=True)],
        "to_date": Rake().to_date(Query(today, today, "table")).values(),
        "chart": reports.chart(rake, "rake", width=640),
        "jobs": Job.objects.filter(Q(owner=request.user) | Q(key__startswith="pack "))[:6],
        "form": form,
    }
    return render(request, "payouts/home.html", context)


@for_roles(Role.ACCOUNTING)
def day(request: StaffRequest, day: date) -> HttpResponse:
    form = CloseForm(request.POST if request.method == "POST" else None)
    by = request.user.username
    if _done(form, lambda: closing.close(day, by, form.cleaned_data["reason"])):
        pack.start(day)
        messages.success(request, f"{day} is closed. Print this page and keep it off the server.")
        return redirect("payouts:day", day)
    house, closed, query = House.get(), closing.closing_of(day), Query(day, day, "table-day")
    checks = [] if closed else closing.checklist(day)
    earlier = figures.read(closing.open_days(day), [figures.ROUNDS], "day") if checks else {}
    context = {
        "day": day,
        "today": days.today(house),
        "before": day - timedelta(days=1),
        "after": day + timedelta(days=1),
        "query": query,
        "closed": closed,
        "checks": checks,
        "blocked": any(check.problems and check.blocks for check in checks),
        "outstanding": any(check.problems for check in checks),
        "earlier": [other for (other,) in earlier if other < day],
        "form": form,
        "pack": pack.job_of(day),
        "rake": reports.table(Rake().sheet(Query(day, day, "table"))),
    }
    if house.chip_counts:
        context["master"] = reports.table(Master().sheet(query))
        context["variance"] = reports.table(Variance().sheet(query))
    return render(request, "payouts/day.html", context)


@for_roles(Role.ACCOUNTING)
def enter_drop(request: StaffRequest, day: date) -> HttpResponse:
    entered = {one.table: one for one in Drop.objects.filter(played_on=day).order_by("link")}
    # A table that someone else entered meanwhile stays on the form, so that a clash is refused.
    due = [code for code in Tray.codes() if code not in entered or f"drop-{code}" in request.POST]
    form = DropsForm(due, request.POST or None)

    def book() -> None:
        if not form.counts(day):
            raise BadInput("Enter the drop of at least one table. An empty box is 0.")
        drop.book(form.counts(day), request.user.username)

    if _done(form, book):
        messages.success(request, "The drop is entered.")
        return redirect("payouts:day", day)
    context = {
        "day": day,
        "form": form,
        "entered": [entered[code] for code in sorted(entered)],
        "closed": days.is_closed(day),
    }
    return render(request, "payouts/drop.html", context)


@for_roles(Role.ACCOUNTING)
def table_day(request: StaffRequest, day: date, table: str) -> HttpResponse:
    if table not in Tray.codes():
        raise Http404
    line, by = reckoning.table_day(table, day), request.user.username
    recount = RecountForm(request.POST if "cents" in request.POST else None)
    explanation = ExplanationForm(request.POST if "text" in request.POST else None)

    def count_again() -> None:
        drop.book([drop.DropCount(table, day, **recount.cleaned_data)], by)

    def explain() -> None:
        said = explanation.cleaned_data
        reckoning.explain(table, day, said["variance"], said["text"], by)

    if _done(recount, count_again) or _done(explanation, explain):
        messages.success(request, "Saved.")
        return redirect(line.url)
    query = Query(day, day, "table-day", {"table": table})
    slips = ChipSlip.objects.filter(table=table, day=day).select_related("voiding")
    drops = Drop.objects.filter(Q(played_on=day) | Q(day=day), table=table).order_by("link")
    context = {
        "line": line,
        "slips": [(slip, reckoning.is_blind(slip)) for slip in slips.order_by("session", "link")],
        "drops": drops,
        "has_drop": any(one.played_on == day for one in drops),
        "rounds_url": figures.RECORDED.url(query),
        "rake_url": figures.BY_KEY["rake"].url(query),
        "corrections_url": query.url("payouts:corrections"),
        "recount": recount,
        "explanation": explanation,
    }
    return render(request, "payouts/table_day.html", context)


@for_roles(Role.ACCOUNTING)
@require_POST
def make_pack(request: StaffRequest, day: date) -> HttpResponse:
    return redirect("job", pack.start(day, afresh=True).id)


def _done(form: forms.Form, act: Callable[[], object]) -> bool:
    """Acts on a valid form. A refusal goes back onto it."""
    if not form.is_valid():
        return False
    try:
        act()
    except BadInput as refusal:
        form.add_error(None, str(refusal))
    return not form.errors
