"""What the server draws for the tablet, without a browser."""

import pytest

from paigow import catalog
from players import cards
from tables.live import play
from tables.models import RefusedStep, Table
from tables.tablet import names
from tests.support import BANK, LOSER, PIN, step

TABLE = "/tablet/tables/T1/"


@pytest.fixture
def dealer(client, cast, table):
    client.post(f"{TABLE}sign-in/", {"username": "d1", "pin": PIN})
    return client


def test_a_seat_drawn_before_is_drawn_again_when_anything_on_it_changes(dealer, cast):
    play.change_table("T1", "admin", catalog.game("fortune"))
    for said, shows in (
        ({"wager": 25}, ">$25<"),
        ({"wager": 30}, ">$30<"),
        ({"wager": 30, "side": {"fortune": 7}}, "$7<"),
        ({"wager": 30, "side": {"fortune": 7}, "player": "<Ng>"}, "<span>&lt;Ng&gt;</span>"),
    ):
        assert shows not in dealer.get(f"{TABLE}poll/").text
        step(cast.d1, "seat", seat=1, **said)
        assert shows in dealer.get(f"{TABLE}poll/").text


def test_a_ten_reads_as_its_card_does(dealer, cast):
    step(cast.d1, "seat", seat=1, wager=25)
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK)
    step(cast.d1, "cards", seat=1, **LOSER)
    assert "<span>Q-10</span>" in dealer.get(TABLE).text


@pytest.mark.parametrize(
    "name", ["stake", "house-wager", "dragon", "approve", "paid-otherwise", "menu"]
)
def test_a_dialog_that_the_round_is_not_at_is_refused(dealer, name):
    response = dealer.get(f"{TABLE}dialogs/{name}/")
    assert (response.status_code, response.json()["code"]) == (409, "stale-version")


def test_no_hand_can_be_voided_before_the_dice(dealer, cast):
    def drawn():
        return dealer.get(f"{TABLE}dialogs/irregularity/").json()["dialog"]

    step(cast.d1, "seat", seat=1, wager=25)
    assert 'value="exposed-card" required disabled' in drawn()
    step(cast.d1, "dice", dice=[9])
    assert "disabled" not in drawn()


def test_a_script_that_is_signed_out_is_told_so_and_not_sent_a_page(client, cast, table):
    response = client.get(f"{TABLE}dialogs/irregularity/", headers={"Accept": "application/json"})
    assert (response.status_code, response.json()["code"]) == (401, "not-signed-in")


def test_no_card_number_reaches_the_tablet(dealer, cast):
    known = {f"CARD-{n}": name for n, name in enumerate(("Ann Lee", "Bo Park", "Cy Roe", "Di Wu"))}
    cards.save([cards.Details(*one) for one in known.items()], "pit1")
    play.change_table("T1", "admin", catalog.game("cardroom-fortune"))
    behind, backers = [{"wager": 10, "player": "CARD-1"}], [{"stake": 500, "player": "CARD-3"}]
    step(cast.d1, "seat", seat=1, wager=25, player="card-0", behind=behind)
    step(cast.d1, "seat", seat=2, wager=25, player="CARD-2")
    step(cast.d1, "bank", seat=1, answer="pass")
    step(cast.d1, "bank", seat=2, answer="take", stake=20, behind=backers)
    sent = [dealer.get(TABLE).text, dealer.get(f"{TABLE}dialogs/stake/").text]
    step(cast.d1, "dice", dice=[9])
    step(cast.d1, "cards", **BANK)
    step(cast.d1, "cards", seat=1, **LOSER)
    step(cast.d1, "settle")
    sent += [dealer.get(TABLE).text, dealer.get(f"{TABLE}dialogs/paid-otherwise/").text]
    assert all(name in sent[0] for name in known.values())
    assert not [card for card in known for text in sent if card in text.upper()]


def post(dealer, path, **body):
    return dealer.post(TABLE + path, body, content_type="application/json")


@pytest.mark.parametrize("spoiled", ["#card:", "#card:é", names.STAND_IN + "A" * 32])
def test_a_stand_in_that_is_no_card_s_seats_nobody_and_is_kept_for_the_pit(dealer, spoiled):
    version = Table.get("T1").version
    answer = post(dealer, "steps/seat/", id="a", version=version, seat=1, player=spoiled)
    assert answer.json()["code"] == "no-such-player"
    unsent = [
        {"id": id, "round": "T1-0001", "kind": "seat", "data": {"player": player}}
        for id, player in (("a", spoiled), ("b", names.stand_in("4107")))
    ]
    post(dealer, "refused/", reason="Refused.", steps=unsent)
    assert [one.data["player"] for one in RefusedStep.objects.order_by("id")] == [spoiled, "4107"]
