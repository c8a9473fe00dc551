"""The product's settings, with a data folder of their own. DATABASE_URL picks the database."""

import atexit
import os
import shutil
import tempfile

os.environ["CHUNG_DATA"] = tempfile.mkdtemp(prefix="chung-tests-")
os.environ["CHUNG_TIME_ZONE"] = "America/Los_Angeles"
os.environ["CELERY_BROKER_URL"] = ""
# Playwright runs an event loop on the tests' thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
atexit.register(shutil.rmtree, os.environ["CHUNG_DATA"], ignore_errors=True)

from casino.settings import *  # noqa: F403
from casino.settings import CHUNG_DATA, DATABASES

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, not memory, so that threads lock each other out as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": CHUNG_DATA / "test.sqlite3"}
    # Waiting for the disk only guards against a power cut. Real servers in tests still do.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
