from django.urls import path

from integrity import key_views, views

app_name = "integrity"
urlpatterns = [
    path("", views.home, name="home"),
    path("verified/<uuid:job_id>/", views.verified, name="verified"),
    path("key/", key_views.page, name="key"),
    path("key/file/", key_views.download, name="key-file"),
    path("re-audit/", views.new_reaudit, name="reaudit"),
    path("re-audit/<uuid:audit_id>/", views.reaudited, name="reaudited"),
    path("re-audit/<uuid:audit_id>/csv/", views.download, name="download"),
]
