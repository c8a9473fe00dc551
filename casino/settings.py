"""Settings come from the environment alone. docs/operators/running.md lists the variables."""

from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, reset_tzpath

import django_stubs_ext
import environ
import tzlocal
from django.utils.functional import lazy

from casino import keys
from casino.db import connection_settings

django_stubs_ext.monkeypatch()
env = environ.Env()

# An installed copy keeps templates and static files inside this package; a checkout, beside it.
_PACKAGE = Path(__file__).resolve().parent
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

CHUNG_DATA = Path(env.str("CHUNG_DATA", "") or "~/.local/share/chung").expanduser().absolute()
CHUNG_TLS = env.bool("CHUNG_TLS", False)  # a proxy in front speaks TLS
# `serve` sets these two, for its own processes.
CHUNG_OWN_TLS = env.bool("CHUNG_OWN_TLS", False)
CHUNG_DEMO = env.bool("CHUNG_DEMO", False)
_rate = env.str("CHUNG_RATE_LIMIT", "") or "12000"
if not _rate.isdecimal() or not int(_rate):
    raise SystemExit(f"CHUNG_RATE_LIMIT: {_rate!r} is not a number of requests a minute")
CHUNG_RATE_LIMIT = int(_rate)
# How long a write waits for its locks before it is refused as busy: less than a tablet waits.
CHUNG_LOCK_SECONDS = 5
CHUNG_WAL_BYTES = 4 * 1024 * 1024
# What a job can run. Jobs' rows hold these names, so a function may move but its name stays.
CHUNG_TASKS = {
    "backup": "integrity.nightly.back_up",
    "daily-pack": "payouts.pack.make",
    "export": "payouts.exports.export",
    "finish-import": "tables.imports.importer.finish_as_job",
    "import-drop": "payouts.drop_upload.check_or_book",
    "import-rounds": "tables.imports.uploads.check_or_book",
    "odds": "rulebook.odds.runs.work_out",
    "proof": "rulebook.proofs.work_out",
    "re-audit": "integrity.reaudit.replay_table",
    "side-odds": "rulebook.odds.runs.count_side_bets",
    "verify": "integrity.verifications.verify_record",
}
# Called every half minute, by Celery beat or the embedded runner, to queue work that is due.
CHUNG_ROUTINES = [
    "tables.imports.importer.queue_unfinished",
    "payouts.pending_drops.finish_cut_off",
    "casino.spreadsheet.upload.clear_old",
    "tables.cameras.pictures.clear_old",
    "payouts.pack.queue_due",
    "integrity.nightly.queue_due",
]
# Where the nightly backup goes, if one is wanted. The demo is not worth one.
CHUNG_BACKUPS = "" if CHUNG_DEMO else env.str("CHUNG_BACKUPS", "")
if CHUNG_BACKUPS and not Path(CHUNG_BACKUPS).is_absolute():
    raise SystemExit(f"CHUNG_BACKUPS: {CHUNG_BACKUPS!r} is not a folder's whole path")
_kept = env.str("CHUNG_BACKUPS_KEPT", "") or "14"
if not _kept.isdecimal() or not int(_kept):
    raise SystemExit(f"CHUNG_BACKUPS_KEPT: {_kept!r} is not a number of backups")
CHUNG_BACKUPS_KEPT = int(_kept)
CHUNG_METRICS_TOKEN = env.str("CHUNG_METRICS_TOKEN", "")
if 0 < len(CHUNG_METRICS_TOKEN) < 16:
    raise SystemExit("CHUNG_METRICS_TOKEN: give one of at least 16 characters")
# Called at each scrape, for the metrics of what is stored.
CHUNG_METRICS = ["casino.metrics_view.of_jobs", "integrity.last_runs.metrics"]
# Answers the tablets' polls that have nothing to be told, before they take a thread.
CHUNG_IDLE_POLLS = "tables.tablet.idle_polls.IdlePolls"
# Asked before a house from the first release, which stored no time zone, is given one.
CHUNG_BOOKED_IN_ANOTHER_ZONE = "payouts.zone_evidence.booked_in_another_zone"
# Called with a member of staff, for the id of the round that they may not see yet, if any.
CHUNG_HIDDEN_ROUND = "pit.access.hidden_from"
# Called with a table's code before its closer is written, and may raise Conflict.
CHUNG_CLOSER_GUARD = "tables.live.closer_guard.check_between_rounds"
# Called with a day that is to be closed, for the items that they add to its checklist. They run
# again while every table waits, so they must be quick.
CHUNG_CLOSE_CHECKS = ["tables.imports.unbooked.close_checks", "payouts.closing.drop_import_checks"]
# The drop form has a field for each table and shift: see `payouts.forms.MAX_DROP_BOXES`.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5_000

DEBUG = False
# Lazy, so that commands which need no database write nothing to disk.
SECRET_KEY = lazy(cache(keys.read_or_make), str)(CHUNG_DATA / "keys" / "secret.key")
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("CHUNG_HOSTS", default=[])]

USE_TZ = True
USE_I18N = False
# Only the pinned tzdata: the system's zone files may be older, and differ between machines.
reset_tzpath([])
ZoneInfo.clear_cache()
CHUNG_TIME_ZONE = env.str("CHUNG_TIME_ZONE", "")
# Until a house is opened: see casino.time_zone.
TIME_ZONE = CHUNG_TIME_ZONE or tzlocal.get_localzone_name() or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (ZoneInfoNotFoundError, ValueError, OSError):
    raise SystemExit(
        f"CHUNG_TIME_ZONE: {TIME_ZONE!r} is not a time zone such as America/Los_Angeles"
    ) from None

INSTALLED_APPS = [
    "casino",
    "casino.history",
    "payouts",
    "players",
    "tables",
    "rulebook",
    "practice",
    "administration",
    "integrity",
    "pit",
    "demo",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "casino.server.certificate_views.require_tls",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "casino.server.slashes.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
]
ROOT_URLCONF = "casino.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["casino.templatetags.chung", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "casino.views.house_context",
                "integrity.key_views.context",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = False

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": CHUNG_DATA / "chung.sqlite3",
}
if env.str("DATABASE_URL", ""):
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://", "sqlite://")):
        raise SystemExit("DATABASE_URL: give one such as postgres://USER:PASSWORD@HOST/NAME")
    _database = env.db_url("DATABASE_URL")
# Each of the server's threads keeps its connection, so they are the pool.
_database |= {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
if "sqlite" in _database["ENGINE"]:
    _database["OPTIONS"] = connection_settings.sqlite_options(CHUNG_LOCK_SECONDS, CHUNG_WAL_BYTES)
else:
    _given = _database.get("OPTIONS", {})
    _database["OPTIONS"] = connection_settings.postgresql_options(_database["HOST"], _given)
DATABASES = {"default": _database}

AUTH_USER_MODEL = "casino.Staff"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
    "casino.signatures.PinBackend",
]
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 10},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
SESSION_ENGINE = "casino.sessions"
SESSION_COOKIE_AGE = 16 * 60 * 60
CSRF_FAILURE_VIEW = "casino.views.expired_form"

# A whole pit shares a few tablets, so lock the person out, never the address.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_SENSITIVE_PARAMETERS = ["pin"]
AXES_USERNAME_CALLABLE = "casino.signatures.attempted_name"
SILENCED_SYSTEM_CHECKS = [
    "axes.W002",  # its middleware only swaps in a lockout page: our forms say so themselves
    "axes.W006",  # asks to lock out by address
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = CHUNG_TLS or CHUNG_OWN_TLS
# Not with the house's own certificate, which a tablet must be able to fetch over plain HTTP.
SECURE_SSL_REDIRECT = CHUNG_TLS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = CHUNG_TLS
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if CHUNG_TLS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if CHUNG_TLS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
# Browsers ignore this header on plain HTTP, and log an error on each page for it.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if CHUNG_TLS else None

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["casino.api_policy.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["casino.api_policy.HasRole"],
    "DEFAULT_PARSER_CLASSES": ["casino.api_policy.StrictJson"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "casino.api.error_response",
    # `format` belongs to the reports.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "ENUM_NAME_OVERRIDES": {"OutcomeEnum": ["win", "push", "lose", "trips", "no-action", "void"]},
    "TITLE": "Chung",
    "DESCRIPTION": "Book rounds, drive a table step by step, and read results and reports.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

# How long a job's runner may be silent before another takes over, and the time between sweeps.
CHUNG_LEASE_SECONDS = 30
CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "")
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Nobody waits for a broker that is down or frozen: the next sweep announces the job again.
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "max_retries": 0,
    "socket_connect_timeout": 2,
    "socket_timeout": 3,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BEAT_SCHEDULE = {
    "sweep": {"task": "casino.sweep", "schedule": CHUNG_LEASE_SECONDS, "options": {"expires": 300}}
}
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # in memory: there is nothing worth a file

_level = env.str("CHUNG_LOG_LEVEL", "").upper() or "WARNING"
if _level not in ("INFO", "WARNING", "ERROR"):
    raise SystemExit(f"CHUNG_LOG_LEVEL: {_level!r} is not info, warning or error")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "casino.server.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "ERROR" if _level == "ERROR" else "WARNING"},
    "loggers": {
        "casino": {"level": _level},
        # Drops Django's handler that mails each error, and its line for each refused request.
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
    },
}
