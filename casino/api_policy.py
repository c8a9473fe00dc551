"""What every API route requires: a token, a role and strict JSON."""

from collections.abc import Mapping
from typing import IO, Any

from rest_framework import authentication, exceptions, parsers, permissions
from rest_framework.request import Request

from casino.models import Staff, Token
from casino.roles import check_may_send, with_auditor
from paigow.documents import MAX_BYTES, Json, load_json


class BearerToken(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Staff, Token]:
        tokens = Token.objects.select_related("staff")
        try:
            token = tokens.get(digest=Token.digest_of(key), staff__is_active=True)
        except Token.DoesNotExist:
            raise exceptions.AuthenticationFailed("This token is unknown or revoked.") from None
        return token.staff, token


class HasRole(permissions.BasePermission):
    message = "This token's role may not use this route."

    def has_permission(self, request: Request, view: object) -> bool:
        if not isinstance(request.user, Staff):
            return False
        check_may_send(request.user, request.method)
        return request.user.role in with_auditor(getattr(view, "roles", ()))


class StrictJson(parsers.BaseParser):
    """Reads a body as the commands read a line, with the same limits and exact amounts."""

    media_type = "application/json"

    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Json:
        return load_json(stream.read(MAX_BYTES + 1))
