"""The page of any report, with its exports."""

import io
from dataclasses import replace
from datetime import date, timedelta
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponseBase
from django.shortcuts import redirect, render

from casino import jobs
from casino.forms import refusals_on
from casino.models import House, Role
from casino.roles import StaffRequest, View, for_roles
from paigow.errors import BadInput
from payouts import days, exports
from payouts.exports.printout import Printout
from payouts.query import Query
from payouts.reports import catalog
from payouts.reports.base import Report
from payouts.reports.query_form import QueryForm
from payouts.sheet import Column, Row
from payouts.views.sheet_html import cells, chart, table

ROWS_A_PAGE = 100


def page(kind: type[Report]) -> View:
    """The view of a report: `path("rake/", page(Rake), name="rake")`."""

    @for_roles(*kind.roles)
    def view(request: StaffRequest) -> HttpResponseBase:
        report, house = kind(request.user), House.get()
        form = QueryForm(report, request.GET)
        tabs = catalog.for_role(request.user.role, house)
        context = {
            "report": report,
            "tabs": tabs if kind in tabs and len(tabs) > 1 else [],
            "form": form,
            "title": report.title,
            "formats": exports.FORMATS,
        }
        if form.is_valid():
            query = form.query()
            if format := request.GET.get("format"):
                with refusals_on(form):
                    return _export(request, report, query, format)
            form.offer_choices(query)
            context |= _shown(request, report, query, days.current(house))
        return render(request, "payouts/report.html", context, status=400 if form.errors else 200)

    return view


@for_roles(Role.ACCOUNTING, Role.PIT)
def first_report(request: StaffRequest) -> HttpResponseBase:
    return redirect(catalog.REPORTS[0].url_name)


def _shown(request: StaffRequest, report: Report, query: Query, today: date) -> dict[str, Any]:
    sheet = report.on_screen(query)
    page = Paginator(sheet.rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    by_key = {column.key: column for column in sheet.columns}
    headline = [by_key[key] for key in report.headline if key in by_key]
    summed = [Column("period", "", sheet.columns[0].kind)]
    summed += [column for column in sheet.columns if column.key in sheet.total.cells]
    to_date = [
        Row(row.cells | {"period": label}, row.links)
        for label, row in report.to_date(query).items()
    ]
    apart = report.apart not in ("", query.by) and sheet.rows
    return {
        "title": report.title_for(query),
        "query": query,
        "closed": days.is_closed(query.last),
        "periods": _periods(today),
        "headline": cells(headline, [sheet.total])[0],
        "chart": chart(sheet, report.charted),
        "page": page,
        "sheet": table(sheet, list(page)),
        "notes": sheet.notes,
        "filters": report.filters_of(query),
        "apart": apart and table(report.on_screen(replace(query, by=report.apart))),
        "to_date": to_date and {"columns": summed, "rows": cells(summed, to_date)},
    }


def _periods(today: date) -> list[tuple[str, date, date]]:
    day = timedelta(days=1)
    month_end = today.replace(day=1) - day
    return [
        ("Today", today, today),
        ("Yesterday", today - day, today - day),
        ("Month to date", today.replace(day=1), today),
        ("Last month", month_end.replace(day=1), month_end),
        ("Year to date", today.replace(month=1, day=1), today),
    ]


def _export(request: StaffRequest, report: Report, query: Query, format: str) -> HttpResponseBase:
    if format not in exports.FORMATS:
        raise BadInput(
            "unknown-format", f"An export's format is one of {', '.join(exports.FORMATS)}."
        )
    if report.is_long(query):
        job = jobs.start(
            "export",
            f"{report.title_for(query)}, {query.period}",
            request.user,
            report=report.name,
            parameters=query.parameters(),
            format=format,
        )
        return redirect("job", job.id)
    file = io.BytesIO()
    exports.write(format, [Printout.of(report, query)], file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=exports.file_name(report, query, format))
