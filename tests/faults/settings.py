"""The product's settings, with a lease short enough for a test to wait out, and a task."""

from casino.settings import *  # noqa: F403
from casino.settings import CELERY_BEAT_SCHEDULE, CHUNG_TASKS

CHUNG_TASKS["count-rounds"] = "tests.faults.tasks.count_rounds"
CHUNG_LEASE_SECONDS = 5
CELERY_BEAT_SCHEDULE["sweep"]["schedule"] = 1
