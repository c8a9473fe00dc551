import json
import uuid

import pytest
from django.utils import timezone

from casino.models import Token
from paigow import catalog
from paigow.result_json import ResultJson
from payouts.models import Entry
from tables.api import shapes
from tables.live import play
from tables.models import Round, Step
from tests.support import BANK, MIS_SET_BANK, PIN, WINNER, a_record, book

ROUNDS = "/api/v1/rounds/"


def live_record(**fields):
    record = a_record()
    del record["at"]
    return record | fields


@pytest.fixture
def dealer(api_of, cast, table):
    return api_of(cast.d1)


def test_a_round_is_booked_once_however_often_it_is_sent(dealer):
    first, again = dealer.post(ROUNDS, live_record()), dealer.post(ROUNDS, live_record())
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()
    assert ResultJson(**first.json()).hands[0].net == "12.35"
    assert Round.objects.count() == 1


def test_the_same_cards_in_another_order_are_the_same_round(dealer):
    def send(low, high):
        hands = [{"seat": 1, "wager": 13, "low": low, "high": high}]
        return dealer.post(ROUNDS, live_record(hands=hands)).status_code

    assert send("Ah Qs", "8s 8h 8c 4d 2d") == 201
    assert send("qs, ah", "2d 4d 8c 8h 8s") == 200
    assert send("Ah 4d", "8s 8h 8c Qs 2d") == 409


def test_a_round_as_the_server_gives_it_back_is_the_same_round(dealer, api_of, cast):
    dealer.post(ROUNDS, live_record())
    fetched = api_of(cast.pit1).get(f"{ROUNDS}R1/").json()["record"]
    assert dealer.post(ROUNDS, fetched).status_code == 200
    assert dealer.post(ROUNDS, fetched | {"day": "2026-03-14"}).status_code == 409
    assert dealer.post(ROUNDS, fetched | {"id": "R2"}).status_code == 409
    assert Round.objects.count() == 1


def test_the_server_supplies_what_a_record_leaves_out(dealer, api_of, cast):
    bare = {name: a_record()[name] for name in ("id", "dice", "bank", "hands")}
    assert dealer.post(ROUNDS, bare).status_code == 201
    record = api_of(cast.pit1).get(f"{ROUNDS}R1/").json()["record"]
    assert (record["table"], record["dealer"], record["game"]) == ("T1", "d1", "standard")
    assert record["rules_hash"] == catalog.game("standard").digest
    assert (record["format"], record["engine"], record["bank"]["seat"]) == (1, 2, 0)


def test_a_round_sent_without_the_final_slash_stays_a_post(dealer):
    response = dealer.post(ROUNDS.rstrip("/"), live_record())
    assert (response.status_code, response["Location"]) == (308, ROUNDS)


def test_an_id_that_holds_another_round_conflicts(dealer):
    dealer.post(ROUNDS, live_record())
    other = live_record(hands=[{"seat": 1, "wager": "14.00", **WINNER}])
    assert dealer.post(ROUNDS, other).status_code == 409


@pytest.mark.parametrize(
    "stated",
    [
        {"dealer": "d2"},
        {"at": "2026-03-14T21:05:00-07:00"},
        {"game": "fortune"},
        {"rules": {"commission": 0}},
        {"approvals": [{"of": "payout", "by": "pit1", "at": "2026-03-14T21:05:00-07:00"}]},
        {"day": "2026-03-14"},
    ],
)
def test_a_live_round_cannot_state_what_the_server_supplies(dealer, stated):
    response = dealer.post(ROUNDS, live_record(**stated))
    assert response.status_code == 409
    assert not Round.objects.exists()


def test_a_record_may_state_what_is_true(dealer):
    true = {"at": timezone.now().isoformat(), "rules": {"rounding": "cent", "house_way": "classic"}}
    assert dealer.post(ROUNDS, live_record(**true)).status_code == 201


@pytest.mark.parametrize(
    ("fields", "code", "named"),
    [
        ({"dice": [7, 1, 1]}, "bad-dice", "dice"),
        ({"game": "roulette"}, "unknown-built-in", "roulette"),
        ({"rules": {"rouding": "cent"}}, "unknown-field", "rouding"),
        ({"hands": [{"seat": 1, "wager": "-5", **WINNER}]}, "amount-too-small", "seat 1 wager"),
        ({"hands": [{"seat": 1, "wager": 5.001, **WINNER}]}, "fraction-of-a-cent", "5.001"),
        ({"hands": [{"seat": 1, "wager": 5, **BANK}]}, "card-repeated", "Kd"),
        (
            {"hands": [{"seat": 1, "wager": 5, "low": "Ah Qs", "high": "8s 8h 8c 4d"}]},
            "wrong-card-count",
            "seat 1",
        ),
        (
            {"hands": [{"seat": 1, "wager": 5, "side": {"fortune": 5}, **WINNER}]},
            "unknown-side-bet",
            "fortune",
        ),
        ({"void": "nul\x00"}, "not-text", "nul"),
    ],
)
def test_bad_input_is_named_and_books_nothing(dealer, fields, code, named):
    response = dealer.post(ROUNDS, live_record(**fields))
    assert (response.status_code, response.json()["code"]) == (400, code)
    assert named in response.json()["error"]
    assert not Entry.objects.exists()


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("{", "not-json"),
        ("[]", "not-json"),
        ("", "field-missing"),
        ("[" * 5000, "nested-too-deep"),
        ('{"id": NaN}', "not-json"),
    ],
)
def test_malformed_json_is_refused(dealer, body, code):
    response = dealer.post(ROUNDS, body, content_type="application/json")
    assert response.status_code == 400
    assert response.json()["code"] == code


def test_roles_and_tables_are_checked(client, api_of, cast, dealer):
    play.create_table("T2", catalog.game("standard"))
    book(a_record())
    assert client.post(ROUNDS).status_code == 401
    assert client.get(f"{ROUNDS}R1/", headers={"Authorization": "Bearer no"}).status_code == 401
    assert api_of(cast.pit1).post(ROUNDS, live_record()).status_code == 403
    assert dealer.get(f"{ROUNDS}R1/").status_code == 403
    assert dealer.post(ROUNDS, live_record(id="R2", table="T2")).status_code == 403
    assert dealer.get("/api/v1/tables/T2/").status_code == 403
    assert api_of(cast.books).get(f"{ROUNDS}R1/").status_code == 200
    assert api_of(cast.books).get(f"{ROUNDS}R2/").status_code == 404


def test_a_token_is_stored_only_as_a_hash(cast):
    secret = Token.issue(cast.pit1)
    assert secret not in json.dumps(list(Token.objects.values()), default=str)


@pytest.mark.parametrize(
    "fields",
    [
        {"hands": [{"seat": 1, "wager": "6000", **WINNER}]},
        {"hands": [{"seat": 1, "wager": "13", "paid": "5000", **WINNER}]},
        {"void": "bad stub"},
    ],
)
def test_what_needs_a_pit_boss_needs_one_here_too(dealer, fields):
    def send(**approval):
        return dealer.post(ROUNDS, live_record(**fields, approval=approval or None))

    assert send().status_code == 403
    assert send(by="pit1", pin="0000").status_code == 403
    assert send(by="d2", pin=PIN).status_code == 403
    assert not Round.objects.exists()
    assert send(by="pit1", pin=PIN).status_code == 201
    record = Round.objects.get().record
    assert record["approvals"][0]["by"] == "pit1"
    assert "approval" not in record


class Steps:
    def __init__(self, client):
        self.client = client
        self.state = client.get("/api/v1/tables/T1/").json()

    def send(self, kind, **body):
        envelope = {"id": uuid.uuid4().hex, "version": self.state["version"]}
        response = self.client.post(f"/api/v1/tables/T1/{kind}/", envelope | body)
        if response.status_code == 200:
            self.state = shapes.TableState(**response.json()).model_dump()
        return response


def test_a_round_can_be_played_step_by_step(dealer):
    steps = Steps(dealer)
    steps.send("seat", seat=1, player="Card 4107")
    steps.send("wager", seat=1, wager="13")
    steps.send("dice", dice=[9])
    assert steps.state["first_seat"] == 6
    steps.send("cards", **MIS_SET_BANK)
    assert steps.state["house_way"][0]["low"] == "Kd 9c"
    assert steps.state["house_way"][0]["mis_set"]
    steps.send("cards", seat=1, **WINNER)
    assert steps.state["result"] is None
    steps.send("settle")
    assert steps.state["result"]["hands"][0]["net"] == "12.35"
    steps.send("pay")
    assert (steps.state["round"], steps.state["seats"][0]["wager"]) == ("T1-0002", "13.00")
    assert [finding.kind for finding in Round.objects.get().findings.all()] == ["house-way"]


def test_a_step_is_taken_once_and_only_from_a_current_screen(dealer):
    steps = Steps(dealer)
    wager = {"id": "a", "version": steps.state["version"], "seat": 1, "wager": 25}
    assert steps.send("wager", **wager).status_code == 200
    assert steps.send("wager", **wager).status_code == 200
    assert steps.send("wager", **wager | {"wager": 30}).status_code == 409
    assert steps.send("wager", **wager | {"id": "b"}).status_code == 409
    assert Step.objects.filter(kind="wager").count() == 1


def test_the_schema_describes_every_step(client, db):
    paths = client.get("/api/v1/schema/", headers={"Accept": "application/json"}).json()["paths"]
    for kind in ("seat", "wager", "bank", "dice", "cards", "settle", "pay"):
        assert "requestBody" in paths[f"/api/v1/tables/{{code}}/{kind}/"]["post"]


def test_the_schema_is_json_when_asked_and_lists_every_refusal(client, db):
    response = client.get("/api/v1/schema/?format=json")
    paths = json.loads(response.content)["paths"]
    listed = [set(route["responses"]) for path in paths.values() for route in path.values()]
    assert {"401", "403", "413", "429", "503", "507"} <= set.intersection(*listed)
    assert client.get("/api/v1/schema/").content.startswith(b"openapi: 3.1.0")


def test_a_third_bank_running_is_a_finding_and_a_round_sent_twice_counts_once(api_of, cast):
    play.create_table("T1", catalog.game("cardroom"))
    bank = {"seat": 2, "player": "Ann", **BANK}

    def codes(round_id):
        answer = api_of(cast.d1).post(ROUNDS, live_record(id=round_id, game="cardroom", bank=bank))
        return [finding["code"] for finding in answer.json()["findings"]]

    sent = ("R1", "R1", "R2", "R3", "R3")
    assert [codes(round_id) for round_id in sent] == [[], [], [], ["rotation"], ["rotation"]]
