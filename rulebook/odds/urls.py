from django.urls import path

from rulebook.odds import panel, sheet, theoretical, views

app_name = "odds"
urlpatterns = [
    path("", views.page, name="page"),
    path("main/", views.main_wager, name="main"),
    path("side/", views.side_bets, name="side"),
    path("panel/", panel.panel, name="panel"),
    path("strategy/", sheet.sheet, name="sheet"),
    path("theoretical/", theoretical.page, name="theoretical"),
]
