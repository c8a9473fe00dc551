from django.urls import path

from tables.tablet import camera_views, sign_in, views

app_name = "tablet"
urlpatterns = [
    path("", sign_in.tables, name="tables"),
    path("sign-in/", sign_in.sign_in, name="practice-sign-in"),
    path("worker.js", views.worker, name="worker"),
    path("tables/<slug:code>/", views.table, name="table"),
    path("tables/<slug:code>/sign-in/", sign_in.sign_in, name="sign-in"),
    path("tables/<slug:code>/poll/", views.poll, name="poll"),
    path("tables/<slug:code>/call-floor/", views.call_floor, name="call-floor"),
    path("tables/<slug:code>/camera/read/", camera_views.read, name="camera-read"),
    path("tables/<slug:code>/camera/view/", camera_views.view, name="camera-view"),
    path(
        "tables/<slug:code>/camera/readings/<slug:key>/picture/",
        camera_views.picture,
        name="camera-picture",
    ),
    path("tables/<slug:code>/refused/", views.keep_refused, name="refused"),
    path("tables/<slug:code>/dialogs/<slug:name>/", views.dialog, name="dialog"),
    path("tables/<slug:code>/steps/<slug:kind>/", views.step, name="step"),
]
