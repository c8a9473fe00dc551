"""The one route that a fixed camera's token opens. No other token opens it."""

from datetime import timedelta
from typing import Final

from django.contrib.auth.models import AnonymousUser
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import authentication, exceptions, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api import BearerScheme, errors
from casino.models import Token
from paigow.errors import NotAllowed
from tables.cameras import frames, reading
from tables.models import CameraSetup, Table
from vision.pictures import MAX_BYTES

SHORTEST_GAP: Final = timedelta(seconds=0.5)


class CameraToken(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Table]:
        cameras = CameraSetup.objects.select_related("table")
        if camera := cameras.filter(token_digest=Token.digest_of(key)).first():
            return AnonymousUser(), camera.table
        raise exceptions.AuthenticationFailed("This is not a camera's token, or it was replaced.")


class CameraScheme(BearerScheme):  # type: ignore[no-untyped-call]
    target_class = CameraToken  # type: ignore[assignment]
    name = "camera-token"


class PostPicture(views.APIView):
    authentication_classes = (CameraToken,)
    permission_classes = ()

    @extend_schema(
        operation_id="post_picture",
        request={"image/jpeg": OpenApiTypes.BINARY},
        responses={204: None, **errors(400, 409)},
    )
    def post(self, request: Request, code: str) -> Response:
        """A fixed camera's view of its table, as JPEG, PNG or WebP. Post one each second."""
        if not isinstance(table := request.auth, Table):
            raise exceptions.NotAuthenticated
        if table.code != code:
            raise NotAllowed("wrong-table", f"This token works only at table {table}.")
        if (last := frames.newest(code)) and last.age < SHORTEST_GAP:
            raise exceptions.Throttled(1, "A camera may post two pictures a second.")
        reading.show_view(table, request.read(MAX_BYTES + 1))
        return Response(status=204)
