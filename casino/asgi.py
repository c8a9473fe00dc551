"""What `serve` runs in each server process.

Every view is synchronous, so Django runs as WSGI on a fixed set of threads, each of which keeps its
database connection. Django's own ASGI handler would make a thread and a connection per request.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.process import BaseProcess

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from django.utils.module_loading import import_string

from casino.server.gate import Gate
from casino.server.threads import Threads


def application() -> Gate:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "casino.settings")
    django = get_wsgi_application()
    from casino import runners

    # Import every view now, so that the first dealer does not wait for it; then spare the
    # collector those objects, since its walk over them would stall a step.
    get_resolver().reverse_dict  # noqa: B018
    gc.freeze()
    gc.set_threshold(700, 10, 100)  # and walk what is cached later a tenth as often as usual
    # After each trip to the database, a step waits up to this long for a thread that draws a page.
    sys.setswitchinterval(0.001)
    if not settings.CELERY_BROKER_URL:
        runners.start()
    if supervisor := multiprocessing.parent_process():
        threading.Thread(target=_stop_with, args=[supervisor], daemon=True).start()
    return Gate(Threads(django), import_string(settings.CHUNG_IDLE_POLLS)())


def _stop_with(supervisor: BaseProcess) -> None:
    """A supervisor that is killed cannot stop its workers, which would go on holding the port."""
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)
