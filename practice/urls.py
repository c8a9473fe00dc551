from django.urls import path

from practice import solo_views, views

app_name = "practice"
urlpatterns = [
    path("", views.home, name="home"),
    path("solo/", solo_views.play, name="solo"),
    path("solo/hint/", solo_views.hint, name="hint"),
    path("drills/<int:drill_id>/", views.drill, name="drill"),
    path("drills/start/<slug:kind>/", views.start, name="start"),
    path("scores/", views.all_scores, name="scores"),
    path("scores/<int:staff_id>/", views.dealer_scores, name="dealer"),
]
