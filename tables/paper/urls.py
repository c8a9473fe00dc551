from django.urls import path

from tables.paper import views

app_name = "paper"
urlpatterns = [
    path("", views.upload, name="upload"),
    path("template/", views.template, name="template"),
    path("slips/", views.slips, name="slips"),
    path("slips/<slug:code>/", views.slips, name="slips"),
]
