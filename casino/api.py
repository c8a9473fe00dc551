"""The base of every API route, and its one shape of error."""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiResponse
from drf_spectacular.views import SpectacularAPIView
from pydantic import BaseModel
from rest_framework import exceptions, views
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api_policy import BearerToken
from casino.models import Role, Token
from casino.refusals import as_json
from paigow.errors import BadInput, Conflict, NotAllowed

_ON_EVERY_ROUTE = (401, 403, 406, 413, 429, 500, 503, 507)


class ErrorBody(BaseModel):
    error: str
    code: str


def errors(*statuses: int) -> dict[int, OpenApiResponse]:
    """The error responses of a route, for its schema."""
    meanings = {
        400: "Bad input. Nothing was changed.",
        401: "No token, or an unknown one.",
        403: "The wrong role or table, or a pit boss's approval is needed.",
        404: "Not found.",
        409: "It conflicts with the books or the table. Nothing was changed.",
        406: "The Accept header does not allow JSON.",
        413: "The request is too large. Nothing was changed.",
        415: "The body is not application/json. Nothing was changed.",
        429: "Too many requests. Send it again after Retry-After seconds.",
        500: "A fault in the server. Sending the same request again is harmless.",
        503: "The database is busy or not answering. Send it again after Retry-After seconds.",
        507: "The server's disk is full. Nothing was changed.",
    }
    listed = sorted({*_ON_EVERY_ROUTE, *statuses})
    return {status: OpenApiResponse(ErrorBody, meanings[status]) for status in listed}


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerToken
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Route(views.APIView):
    roles: tuple[Role, ...] = ()

    @property
    def token(self) -> Token:
        if not isinstance(self.request.auth, Token):
            raise exceptions.NotAuthenticated
        return self.request.auth


class FormatByQuery(DefaultContentNegotiation):
    """Honours `?format=`, which is switched off for the API because reports have their own."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        asked = request.query_params.get("format")
        chosen: tuple[BaseRenderer, str] = super().select_renderer(request, renderers, asked)
        return chosen


class Schema(SpectacularAPIView):
    content_negotiation_class = FormatByQuery


def status_of(error: BadInput) -> int:
    if isinstance(error, Conflict):
        return 409
    return 403 if isinstance(error, NotAllowed) else 400


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BadInput):
        return Response(error.to_json(), status_of(error))
    response = views.exception_handler(error, context)
    if response is not None:
        message = str(response.data.get("detail", response.data))
        response.data = as_json(HTTPStatus(response.status_code), message)
    return response
