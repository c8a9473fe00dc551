from datetime import date

from django.urls import path, register_converter

from payouts.reports.adjustment import Adjustments
from payouts.reports.catalog import REPORTS
from payouts.reports.drilldown import Drilldown
from payouts.views import cage, chips, days, drop, meters, reports


class _Day:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, text: str) -> date:
        day = date.fromisoformat(text)
        if day in (date.min, date.max):
            raise ValueError("a day's page links to the days on either side")
        return day

    def to_url(self, day: date | str) -> str:
        return str(day)


register_converter(_Day, "day")

app_name = "payouts"
urlpatterns = [
    path("days/", days.home, name="home"),
    path("days/<day:day>/", days.day, name="day"),
    path("days/<day:day>/drop/", drop.enter, name="enter-drop"),
    path("days/<day:day>/pack/", days.make_pack, name="pack"),
    path("days/<day:day>/tables/<slug:table>/", days.table_day, name="table-day"),
    path("drop/import/", drop.upload, name="drop-import"),
    path("drop/import/template/", drop.template, name="drop-template"),
    path("chips/", chips.trays, name="trays"),
    path("chips/slips/<uuid:slip_id>/", chips.chip_slip, name="slip"),
    path("chips/slips/<uuid:slip_id>/change/", chips.change, name="change-slip"),
    path("chips/tables/<slug:table>/<slug:kind>/", chips.sign, name="sign"),
    path("meters/", meters.page, name="meters"),
    path("cage/", cage.listing, name="cage"),
    path("cage/<uuid:transfer_id>/", cage.transfer, name="transfer"),
    path("chips/tables/<slug:table>/<slug:kind>/ask/", cage.ask, name="ask"),
    path("reports/", reports.first_report, name="reports"),
    path("reports/rounds/", reports.page(Drilldown), name="behind"),
    path("reports/adjustments/", reports.page(Adjustments), name="adjustments"),
    *(path(f"reports/{kind.name}/", reports.page(kind), name=kind.name) for kind in REPORTS),
]
