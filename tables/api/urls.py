from django.urls import path

from paigow.felt.moves import KINDS
from tables.api import camera, views

app_name = "api"
urlpatterns = [
    path("rounds/", views.Rounds.as_view(), name="rounds"),
    path("rounds/<slug:id>/", views.OneRound.as_view(), name="round"),
    path("tables/<slug:code>/", views.OneTable.as_view(), name="table"),
    path("tables/<slug:code>/call-floor/", views.CallFloor.as_view(), name="call-floor"),
    path("tables/<slug:code>/picture/", camera.PostPicture.as_view(), name="picture"),
    *(
        path(f"tables/<slug:code>/{kind}/", views.step_route(kind).as_view(), name=kind)
        for kind in KINDS
    ),
]
