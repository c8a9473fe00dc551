from django.urls import path

from payouts.reports.behind import Behind
from payouts.reports.catalog import REPORTS
from payouts.views import reports

app_name = "payouts"
urlpatterns = [
    *(
        path(f"reports/{kind.name}/", reports.page(kind), name=kind.url_name.partition(":")[2])
        for kind in (*REPORTS, Behind)
    ),
]
