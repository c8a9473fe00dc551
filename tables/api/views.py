from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from pydantic import create_model
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from casino.api import Route, errors
from casino.models import Role
from casino.roles import check_may_see, hidden_round
from paigow.documents import Json
from paigow.errors import NotAllowed, quote
from paigow.felt import moves
from paigow.record import read_record
from paigow.result_json import ResultJson
from tables.api import feed, live_rounds, shapes
from tables.api.state import table_state
from tables.live import play, step_requests
from tables.models import Round, Table
from tables.rounds import records


def _body(request: Request) -> Json:
    # With no body at all, DRF gives an empty QueryDict.
    return request.data if type(request.data) is dict else {}


class Rounds(Route):
    roles: tuple[Role, ...] = (Role.DEALER, Role.PIT, Role.ACCOUNTING)

    def check_permissions(self, request: Request) -> None:
        self.roles = (Role.DEALER,) if request.method == "POST" else OneRound.roles
        super().check_permissions(request)

    @extend_schema(
        operation_id="read_rounds",
        parameters=[OpenApiParameter("after", description="The `next` of the page before")],
        responses={200: shapes.FeedPage, **errors(400, 409)},
    )
    def get(self, request: Request) -> Response:
        """The feed: every round, oldest booking first, and again when it is corrected."""
        after = request.query_params.get("after") or feed.START
        return Response(feed.page(after, self.token.staff))

    @extend_schema(
        operation_id="book_round",
        request=shapes.LiveRound,
        responses={201: ResultJson, 200: ResultJson, **errors(400, 409, 415)},
    )
    def post(self, request: Request) -> Response:
        """Books a live round with its payment: 201, or 200 if the same round is sent again."""
        body = _body(request)
        record = read_record({name: value for name, value in body.items() if name != "approval"})
        approver = step_requests.approver(request, body)
        result, booked = live_rounds.book_live(record, self.token.table, self.token.staff, approver)
        return Response(result, 201 if booked else 200)


class OneRound(Route):
    roles = (Role.PIT, Role.ACCOUNTING)

    @extend_schema(operation_id="read_round", responses={200: shapes.StoredRound, **errors(404)})
    def get(self, request: Request, id: str) -> Response:
        """A round's result after any corrections, with its record."""
        round = records.with_history(Round.objects.filter(pk=id)).first()
        if round is None:
            raise NotFound(f"There is no round {quote(id)}.")
        check_may_see(self.token.staff, round.id)
        result = records.current_result(round, hidden_round(self.token.staff))
        return Response(result | {"record": records.full_json(round)})


class TableRoute(Route):
    def check_table(self, code: str) -> None:
        if self.token.staff.role == Role.DEALER and self.token.table != code:
            raise NotAllowed("wrong-table", f"This token works only at table {self.token.table}.")


class OneTable(TableRoute):
    roles = (Role.DEALER, Role.PIT)

    @extend_schema(operation_id="read_table", responses={200: shapes.TableState, **errors(404)})
    def get(self, request: Request, code: str) -> Response:
        """Where a table's open round stands, and the version to send with its next step."""
        self.check_table(code)
        table = Table.objects.select_related("dealer").filter(code=code).first()
        if table is None:
            raise NotFound(f"There is no table {quote(code)}.")
        return Response(table_state(table, play.felt_of(table)))


class CallFloor(TableRoute):
    roles = (Role.DEALER,)

    @extend_schema(operation_id="call_floor", request=None, responses={204: None, **errors(404)})
    def post(self, request: Request, code: str) -> Response:
        """Calls a pit boss to the table."""
        self.check_table(code)
        play.call_floor(code)
        return Response(status=204)


class TakeStep(TableRoute):
    roles = (Role.DEALER,)
    kind = ""

    def post(self, request: Request, code: str) -> Response:
        self.check_table(code)
        step_request = step_requests.read_step(request, self.kind, _body(request))
        taken = play.take_step(code, self.token.staff, step_request)
        return Response(table_state(taken.table, taken.felt))


def step_route(kind: str) -> type[TakeStep]:
    """The view for one kind of step, described by that step's own model."""
    move = moves.KINDS[kind]
    schema = extend_schema(
        operation_id=f"step_{kind.replace('-', '_')}",
        description=move.__doc__,
        request=create_model(f"{move.__name__}Step", __base__=(move, step_requests.Envelope)),
        responses={200: shapes.TableState, **errors(400, 404, 409, 415)},
    )
    return extend_schema_view(post=schema)(type(move.__name__, (TakeStep,), {"kind": kind}))
