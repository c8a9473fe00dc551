from typing import Annotated, cast

from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api import Route, errors
from casino.models import Staff
from payouts.reports.query_form import QueryForm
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


urlpatterns = [path("reports/rake/", RakeRoute.as_view(), name="rake-report")]
