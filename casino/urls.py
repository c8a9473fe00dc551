from csp.decorators import csp_update
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerSplitView

from casino import api, job_views, metrics_view, refusals, views
from casino.roles import public
from casino.server import certificate_views

# Swagger's page sets styles inline.
_api_page = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(
    SpectacularSwaggerSplitView.as_view(url_name="schema")
)
_to_api_page = public(RedirectView.as_view(pattern_name="api-page"))

# Addresses that have pages under them, and none of their own.
SECTIONS = [
    "books/",
    "books/drop/",
    "manage/",
    "pit/",
    "practice/drills/",
    "rules/drafts/",
    "tablet/tables/",
]

handler400 = refusals.bad_request
handler404 = refusals.not_found
handler500 = refusals.server_error

urlpatterns = [
    path("", views.home, name="home"),
    path("healthz", views.health, name="health"),
    path("metrics", metrics_view.page, name="metrics"),
    path("certificate/", certificate_views.page, name="certificate"),
    path("certificate/chung.crt", certificate_views.download, name="certificate-file"),
    path("setup/", views.setup, name="setup"),
    path("sign-in/", views.sign_in, name="sign-in"),
    path("sign-out/", public(LogoutView.as_view()), name="sign-out"),
    path("jobs/<uuid:job_id>/", job_views.progress, name="job"),
    path("jobs/<uuid:job_id>/download/", job_views.download, name="job-download"),
    *(path(address, views.section) for address in SECTIONS),
    path("jobs/<uuid:job_id>/again/", job_views.make_again, name="job-again"),
    path("tablet/", include("tables.tablet.urls")),
    path("manage/", include("administration.urls")),
    path("rules/", include("rulebook.urls")),
    path("odds/", include("rulebook.odds.urls")),
    path("practice/", include("practice.urls")),
    path("import/", include("tables.imports.urls")),
    path("pit/integrity/", include("integrity.urls")),
    path("pit/", include("pit.urls")),
    path("players/", include("pit.views.desk.urls")),
    path("books/", include("payouts.urls")),
    path("api/", _to_api_page),
    path("api/v1/", _to_api_page),
    path("api/v1/schema/", public(api.Schema.as_view()), name="schema"),
    path("api/v1/docs/", public(_api_page), name="api-page"),
    path("api/v1/", include("tables.api.urls")),
    path("api/v1/", include("payouts.api")),
]
