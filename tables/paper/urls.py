from django.urls import path

from tables.paper import blanks, views

app_name = "paper"
urlpatterns = [
    path("", views.upload, name="upload"),
    path("template/", views.template, name="template"),
    path("slips/", blanks.slips, name="slips"),
    path("slips/<slug:code>/", blanks.slips, name="slips"),
]
