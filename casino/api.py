"""The base of every API route, and its one shape of error."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import OpenApiResponse
from pydantic import BaseModel
from rest_framework import exceptions, views
from rest_framework.response import Response

from casino.api_policy import BearerToken
from casino.errors import Conflict, NotAllowed
from casino.models import Role, Token
from paigow.errors import BadInput


class Error(BaseModel):
    error: str


def errors(*statuses: int) -> dict[int, OpenApiResponse]:
    """The error responses of a route, for its schema."""
    meanings = {
        400: "Bad input. Nothing was changed.",
        401: "No token, or an unknown one.",
        403: "The wrong role or table, or a pit boss's approval is needed.",
        404: "Not found.",
        409: "It conflicts with the books or the table. Nothing was changed.",
    }
    return {status: OpenApiResponse(Error, meanings[status]) for status in {401, 403, *statuses}}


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


def status_of(error: BadInput) -> int:
    if isinstance(error, Conflict):
        return 409
    return 403 if isinstance(error, NotAllowed) else 400


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BadInput):
        return Response({"error": str(error)}, status_of(error))
    response = views.exception_handler(error, context)
    if response is not None:
        response.data = {"error": str(response.data.get("detail", response.data))}
    return response
