"""The accountant's pages: the gaming days, their variances and their close."""

from datetime import date, timedelta

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from casino.models import House, Job, Role
from casino.roles import StaffRequest, for_roles
from casino.seen import fingerprint
from payouts import closing, days, drop, drop_check, figures, pack, reconciliation
from payouts.forms import CloseForm, DayField, ExplanationForm, RecountForm, signing
from payouts.models import ChipSlip, Drop, Tray
from payouts.query import Query
from payouts.reports.rake import Rake
from payouts.reports.table_win import Master, Variance
from payouts.views import sheet_html

RECENT_DAYS = 14


class _GoToForm(forms.Form):
    day = DayField(label="Another day")


@for_roles(Role.ACCOUNTING)
def home(request: StaffRequest) -> HttpResponse:
    form = _GoToForm(request.GET or None)
    if form.is_valid():
        return redirect("payouts:day", form.cleaned_data["day"])
    house = House.get()
    today, through = days.current(house), days.closed_through()
    query = Query(today - timedelta(days=RECENT_DAYS - 1), today, "day")
    rake = Rake().sheet(query)
    lines = {today: {"key": today}}
    counted = [Master().sheet(query), Variance().sheet(query)] if house.chip_counts else []
    for sheet in (rake, *counted):
        for row in sheet.rows:
            lines[row.cells["key"]] = row.cells | lines.get(row.cells["key"], {})
    recent_jobs = Job.objects.filter(Q(owner=request.user) | Q(key__startswith="pack "))[:6]
    context = {
        "today": today,
        "through": through,
        "days": [lines[day] for day in sorted(lines, reverse=True)],
        "to_date": Rake().to_date(Query(today, today, "table")).values(),
        "chart": sheet_html.chart(rake, "rake", width=640),
        "caveats": counted[0].caveats if counted else [],
        "jobs": [job for job in recent_jobs if not job.is_lost],
        "form": form,
    }
    return render(request, "payouts/home.html", context)


@for_roles(Role.ACCOUNTING)
def day(request: StaffRequest, day: date) -> HttpResponse:
    # Read before the figures below, so that any change while the page is drawn makes it stale.
    review = None if days.is_closed(day) else closing.review(day)
    initial = {"seen": fingerprint(review and review.shown)}
    form = CloseForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with signing(form):
            said = form.cleaned_data
            closing.close(day, request.user.username, said["reason"], said["seen"])
            pack.start(day)
            messages.success(request, f"{day} is closed. Print this page, and keep it safe.")
            return redirect("payouts:day", day)
    house, closed, query = House.get(), days.closing_of(day), Query(day, day, "table-day")
    checks = review.checks if review and not closed else []
    rake = Rake().on_screen(Query(day, day, "table"))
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
        "rake": sheet_html.table(rake),
    }
    if house.chip_counts:
        for report in (Master(), Variance()):
            sheet = report.sheet(query)
            sheet.columns = sheet.columns[1:]  # the day is the page's own
            context[report.name] = sheet_html.table(sheet)
            if (inside := sheet.total.cells.get("rake")) not in (None, rake.total.cells["rake"]):
                context["rake_inside_win"] = {"cents": inside}
    return render(request, "payouts/day.html", context)


@for_roles(Role.ACCOUNTING)
def table_day(request: StaffRequest, day: date, table: str) -> HttpResponse:
    if table not in Tray.codes():
        raise Http404
    seen = fingerprint(drop.as_shown(day, table))
    line, by = reconciliation.table_day(table, day), request.user.username
    entered = drop.entered(table, day)
    recount = RecountForm(entered, request.POST if "cents" in request.POST else None, seen)
    if recount.is_valid():
        with signing(recount):
            counts, seen_as = [recount.count(table, day)], recount.cleaned_data["seen"]
            booked = drop.book_as_seen(counts, by, seen_as, recounting=table)
            messages.success(request, "Recounted." if booked else "The recount agrees.")
            return redirect(line.url)
    explanation = ExplanationForm(
        request.POST if "text" in request.POST else None,
        initial={"seen": fingerprint(line.explanations)},
    )
    if explanation.is_valid():
        with signing(explanation):
            said = explanation.cleaned_data
            reconciliation.explain(table, day, said["variance"], said["text"], by, said["seen"])
            messages.success(request, "The explanation is saved.")
            return redirect(line.url)
    query = Query(day, day, "table-day", {"table": table})
    slips = ChipSlip.objects.filter(table=table, day=day).select_related("voiding")
    drops = Drop.objects.filter(Q(played_on=day) | Q(day=day), table=table).order_by("link")
    context = {
        "line": line,
        "slips": [(slip, drop.is_blind(slip)) for slip in slips.order_by("session", "link")],
        "drops": drops,
        "entered": entered,
        "drop_check": next(iter(drop_check.checks(query)), None),
        "rounds_url": figures.RECORDED.url(query),
        "adjustments_url": query.url("payouts:adjustments"),
        "recount": recount,
        "explanation": explanation,
    }
    return render(request, "payouts/table_day.html", context)


@for_roles(Role.ACCOUNTING)
@require_POST
def make_pack(request: StaffRequest, day: date) -> HttpResponse:
    return redirect("job", pack.start(day, afresh=True).id)
