"""Whose a step is, across a relief, a refusal or the end of a session."""

import re
import uuid

import pytest
from django.test import Client
from django.utils import timezone

from casino.models import Staff
from tables.live import play, step_authors
from tables.models import Payment, RefusedStep, Round, Step, Table
from tests.support import BANK, MIS_SET_BANK, PIN, WINNER, a_record, book, step

TABLE = "/tablet/tables/T1/"


class Sender:
    """A tablet's script: it knows the version that it last heard of."""

    def __init__(self, dealer):
        self.client = Client()
        self.sign_in(dealer)
        self.version = Table.objects.get().version

    def sign_in(self, dealer):
        self.client.post(f"{TABLE}sign-in/", {"username": dealer, "pin": PIN})

    def post(self, path, body):
        return self.client.post(TABLE + path, body, content_type="application/json")

    def send(self, kind, **said):
        body = {"id": uuid.uuid4().hex, "version": self.version, **said}
        response = self.post(f"steps/{kind}/", body)
        if response.status_code == 200:
            self.version = response.json()["version"]
        return response.status_code


@pytest.fixture
def tablet(cast, table):
    tablet = Sender("d1")
    tablet.send("seat", seat=1, wager=20)
    return tablet


def taken():
    return list(Step.objects.order_by("number").values_list("kind", "by"))[3:]


@pytest.mark.parametrize("same_tablet", [True, False])
def test_steps_that_waited_through_a_relief_are_their_dealer_s(tablet, cast, same_tablet):
    tablet.sign_in("d2") if same_tablet else Sender("d2")
    assert tablet.send("dice", dice=[9], entered_by="d1") == 200
    assert tablet.send("cards", entered_by="d1", **MIS_SET_BANK) == 200
    assert taken() == [("handover", "d2"), ("dice", "d1"), ("cards", "d1")]
    assert Step.objects.get(kind="dice").data.get("sent_by") == ("d2" if same_tablet else None)
    assert Table.objects.get().dealer == cast.d2

    step(cast.d2, "cards", **BANK)
    step(cast.d2, "cards", seat=1, **WINNER)
    step(cast.d2, "settle")
    step(cast.d1, "handover")
    step(cast.d1, "pay")
    [who] = step_authors.across_reliefs(Round.objects.all()).values()
    assert Round.objects.get().dealer == cast.d2
    assert (who.of("house-way", 0), who.of("foul", 1), who.of("payout", 1)) == ("d1", "d2", "d1")


def test_a_relieved_dealer_s_new_tap_is_refused(tablet):
    Sender("d2")
    assert tablet.send("dice", dice=[9]) == 409


def test_no_step_is_put_down_to_a_dealer_once_their_relief_has_dealt(tablet):
    relief = Sender("d2")
    relief.send("wager", seat=1, wager=50)
    assert relief.send("dice", dice=[9], entered_by="d1") == 409
    assert relief.send("dice", dice=[9], entered_by="pit1") == 409
    assert tablet.send("dice", dice=[9], entered_by="d1") == 409


def test_a_deactivated_dealer_s_waiting_steps_go_to_the_pit_in_their_name(tablet):
    Staff.objects.filter(username="d1").update(is_active=False)
    assert tablet.send("dice", dice=[9], entered_by="d1") == 401
    assert tablet.client.get(f"{TABLE}poll/", headers={"HX-Request": "true"}).status_code == 401
    assert tablet.client.get(TABLE).url == f"{TABLE}sign-in/"
    tablet.sign_in("d2")
    assert tablet.send("dice", dice=[9], entered_by="d1") == 409
    unsent = {"round": "T1-0001", "kind": "dice", "data": {}}
    steps = [unsent | {"id": name, "entered_by": name} for name in ("d1", "pit1")]
    tablet.post("refused/", {"reason": "Refused.", "steps": steps})
    assert dict(RefusedStep.objects.values_list("id", "by")) == {"d1": "d1", "pit1": "d2"}


def test_a_slip_keeps_its_number_though_its_tablet_was_behind(tablet, cast):
    step(cast.d2, "handover")
    step(cast.d2, "wager", seat=1, wager=50)
    assert tablet.send("slip", round="T1-0001", entered_by="d1") == 200
    assert Step.objects.get(kind="slip").by == "d1"
    assert Table.objects.get().round_id == "T1-0002"


def test_a_slip_never_ends_a_round_that_another_tablet_is_dealing(tablet, cast):
    step(cast.d1, "dice", dice=[9])
    assert tablet.send("slip", round="T1-0001", entered_by="d1") == 409
    assert play.felt_of(Table.objects.get()).stage == "cards"


def test_a_slip_never_ends_the_round_after_its_own(tablet):
    assert tablet.send("slip", round="T1-0001") == 200
    assert tablet.send("slip", round="T1-0001") == 409


def test_a_slip_after_settle_moves_on_and_leaves_the_payment_to_its_import(tablet):
    tablet.send("dice", dice=[9])
    tablet.send("cards", **BANK)
    tablet.send("cards", seat=1, **WINNER)
    tablet.send("settle")
    assert tablet.send("slip", round="T1-0001") == 200
    assert (Table.objects.get().round_id, Payment.objects.count()) == ("T1-0002", 0)
    hands = [{"seat": 1, "wager": "20", "paid": "39", **WINNER}]
    round = book(a_record(id="T1-0001", at=timezone.now().isoformat(), dice=[9], hands=hands))
    assert Payment.objects.count() == 1
    assert round.findings.get(kind="payout").cost_cents == 20_00


def test_dealers_named_alike_have_different_keys_and_no_password_field(client, cast, table):
    Staff.objects.filter(username__in=["d1", "d2"]).update(name="Pat Lee")
    page = client.get(f"{TABLE}sign-in/").text
    assert re.findall(r">(Pat Lee[^<]*)</label>", page) == ["Pat Lee (d1)", "Pat Lee (d2)"]
    assert 'type="password"' not in page


def test_no_two_blank_slips_have_the_same_number(tablet):
    pages = [tablet.client.get("/import/slips/T1/").text for _ in range(2)]
    assert len(set(re.findall(r"<b>(T1-P[2-9A-Z]{8})</b>", "".join(pages)))) == 20
