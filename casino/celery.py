"""The Celery app, started with `celery -A casino`. Its messages hold only a job's id."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")

app = Celery("chung", include=["casino.worker"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.setup_logging.connect
def keep_our_logging(**signal: object) -> None:
    """With any receiver here, Celery leaves the log as Django's settings made it."""
