"""What a caller is told when the server cannot serve them: JSON for a program, else a plain page.

Nothing here touches the database, which may be what failed.
"""

import errno
import sys
from http import HTTPStatus

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

DISK_FULL = "The server's disk is full, so this was not saved. Free some space, then try again."
NO_DATABASE = "The database is busy or not answering. All that was confirmed is safe. Try again."
BUG = "Something went wrong. All that was confirmed is safe, and the server's log has the cause."

# For a request that is refused before any rule of the house has looked at it.
STATUS_CODES = {
    400: "bad-request",
    401: "not-signed-in",
    403: "forbidden",
    404: "not-found",
    405: "method-not-allowed",
    406: "not-acceptable",
    408: "request-too-slow",
    413: "request-too-large",
    415: "not-json-content",
    429: "too-many-requests",
    500: "server-fault",
    503: "unavailable",
    507: "disk-full",
}


def as_json(status: HTTPStatus, message: str) -> dict[str, str]:
    return {"error": message, "code": STATUS_CODES.get(status, "bad-request")}


def refusal(
    path: str, accept: str, status: HTTPStatus, message: str, retry_seconds: int = 0
) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    if retry_seconds:
        headers["Retry-After"] = str(retry_seconds)
    # The tablet's pages are for a browser, and its steps for a script.
    if path.startswith("/api/") or (path.startswith("/tablet/") and "text/html" not in accept):
        return JsonResponse(as_json(status, message), status=status, headers=headers)
    page = render_to_string("casino/refusal.html", {"title": status.phrase, "message": message})
    return HttpResponse(page, status=status, headers=headers)


def is_disk_full(error: BaseException | None) -> bool:
    """By the word of the system, SQLite or PostgreSQL, on the error or on what led to it."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")
        or getattr(error, "sqlstate", None) == "53100"
        or is_disk_full(error.__cause__ or error.__context__)
    )


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or a middleware raised it."""
    error = sys.exception()
    if is_disk_full(error):
        return _refuse(request, HTTPStatus.INSUFFICIENT_STORAGE, DISK_FULL, 5)
    if isinstance(error, OperationalError | InterfaceError):
        return _refuse(request, HTTPStatus.SERVICE_UNAVAILABLE, NO_DATABASE, 1)
    return _refuse(request, HTTPStatus.INTERNAL_SERVER_ERROR, BUG)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The request is malformed, has too many fields, or names a host not in CHUNG_HOSTS."
    return _refuse(request, HTTPStatus.BAD_REQUEST, message)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        message = "There is no such route. /api/v1/docs/ lists them, and each ends with a slash."
        return _refuse(request, HTTPStatus.NOT_FOUND, message)
    return defaults.page_not_found(request, exception)


def _refuse(
    request: HttpRequest, status: HTTPStatus, message: str, retry_seconds: int = 0
) -> HttpResponse:
    return refusal(request.path, request.headers.get("Accept", ""), status, message, retry_seconds)
