"""What the server's processes measure of themselves. `casino.metrics_view` serves it."""

from prometheus_client import Histogram

_SECONDS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30)

# Each has a label, so that a process which never measures it makes no file for it.
STEP_SECONDS = Histogram(
    "chung_step_seconds",
    "From a step's arrival to its answer, with any wait for a thread or a lock.",
    ["source", "status"],
    buckets=_SECONDS,
)
LOCK_WAIT_SECONDS = Histogram(
    "chung_lock_wait_seconds",
    "How long a request waited for a lock, whether or not it got it.",
    ["lock"],
    buckets=_SECONDS,
)


def answered(method: str, path: str, status: int, seconds: float) -> None:
    """Called for every request."""
    if method == "POST" and path.startswith("/tablet/tables/") and "/steps/" in path:
        STEP_SECONDS.labels("tablet", status).observe(seconds)
    elif method == "POST" and path.startswith("/api/v1/tables/") and "/call-floor/" not in path:
        STEP_SECONDS.labels("api", status).observe(seconds)
