"""The yardstick: the least that an authenticated route can do and still write a row."""

from django.urls import include, path
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api import Route
from casino.models import Role
from payouts.models import Tray


class BareInsert(Route):
    roles = (Role.DEALER,)

    def post(self, request: Request) -> Response:
        return Response({"id": Tray.objects.create(table=request.data["id"]).pk}, 201)


urlpatterns = [path("api/v1/bare/", BareInsert.as_view()), path("", include("casino.urls"))]
