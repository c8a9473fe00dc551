from typing import Annotated, Any, cast

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api import Route, errors
from casino.models import Role, Staff
from casino.roles import with_auditor
from paigow.errors import BadInput, quote
from payouts.reports.base import Report
from payouts.reports.query_form import QueryForm, not_taken
from payouts.reports.rake import Rake

Dollars = Annotated[str, Field(pattern=r"^-?[0-9]+\.[0-9]{2}$", examples=["23.75"])]


class RakeFigures(BaseModel):
    rounds: int = Field(description="Rounds settled, not counting void ones")
    commission: Dollars = Field(description="Commission due")
    rounding: Dollars = Field(description="The part of `commission` gained or lost to rounding")
    collected: Dollars = Field(description="Commission taken")
    fees: Dollars = Field(description="Fees due")
    fees_collected: Dollars
    rake: Dollars = Field(description="`collected` plus `fees_collected`")
    house_banked: Dollars = Field(description="The rake of rounds that the house banked")
    player_banked: Dollars = Field(description="The rake of rounds that a player banked")
    house_wagers: Dollars = Field(description="What the house's own wagers won, before commission")
    prepaid: Dollars = Field(description="The part of `commission` that winning wagers included")
    waived: Dollars = Field(description="Commission that a side bet waived; not in `commission`")


class RakeRow(RakeFigures):
    key: str = Field(description="The table, dealer, day, shift, game or bank that `by` names")


class RakeReport(BaseModel):
    rows: list[RakeRow]
    total: RakeFigures
    notes: list[str] = Field([], description="What the figures lack or assume. Absent if nothing")


class RakeRoute(Route):
    roles = Rake.roles

    @extend_schema(
        operation_id="rake_report",
        summary="The rake report",
        description="Gaming days, both ends included. With no days, the month to date.",
        tags=["reports"],
        parameters=[
            OpenApiParameter("from", OpenApiTypes.DATE),
            OpenApiParameter("to", OpenApiTypes.DATE),
            OpenApiParameter("by", enum=Rake.groupings, default=Rake.groupings[0]),
            *(OpenApiParameter(name, description="A filter") for name in Rake.filters),
        ],
        responses={200: RakeReport, **errors(400)},
    )
    def get(self, request: Request) -> Response:
        report = Rake(cast(Staff, request.user))
        return Response(report.sheet(QueryForm(report, request.query_params).query()).to_json())


class AnyReport(BaseModel):
    rows: list[dict[str, Any]] = Field(description="Each has the report's own columns")
    total: dict[str, Any]
    notes: list[str] = Field([], description="What the figures lack or assume. Absent if nothing")


class ReportRoute(Route):
    roles = (Role.ACCOUNTING, Role.PIT, Role.CAGE)  # each report narrows these to its own

    @extend_schema(
        operation_id="report",
        summary="Any report",
        description="As the `report` command gives it. It takes the filters of the report's page.",
        tags=["reports"],
        parameters=[
            OpenApiParameter("from", OpenApiTypes.DATE),
            OpenApiParameter("to", OpenApiTypes.DATE),
            OpenApiParameter("by"),
            OpenApiParameter("table", description="A filter"),
        ],
        responses={200: AnyReport, **errors(400, 404)},
    )
    def get(self, request: Request, name: str) -> Response:
        if name not in Report.every():
            known = ", ".join(sorted(Report.every()))
            raise NotFound(f"There is no report {quote(name)}. The reports are {known}.")
        report = Report.named(name)(self.token.staff)
        if self.token.staff.role not in with_auditor(report.roles):
            raise PermissionDenied(f"This token's role may not read the {name} report.")
        if unknown := not_taken(report, request.query_params):
            raise BadInput("bad-report-query", f"{unknown}: the {name} report does not take it")
        return Response(report.sheet(QueryForm(report, request.query_params).query()).to_json())


urlpatterns = [
    path("reports/rake/", RakeRoute.as_view(), name="rake-report"),
    path("reports/<slug:name>/", ReportRoute.as_view(), name="report"),
]
