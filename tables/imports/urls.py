from django.urls import path

from tables.imports import blank_slips, views

app_name = "imports"
urlpatterns = [
    path("", views.upload, name="upload"),
    path("template/", views.template, name="template"),
    path("unbooked/<int:id>/", views.unbooked_record, name="unbooked"),
    path("unbooked/<int:id>/resolve/", views.resolve, name="resolve"),
    path("slips/", blank_slips.slips, name="slips"),
    path("slips/<slug:code>/", blank_slips.slips, name="slips"),
]
