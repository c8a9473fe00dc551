from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from integrity.verify import verify
from paigow import catalog
from paigow.record import read_record
from paigow.settlement import settle
from tables.live import limits, play
from tables.models import LimitChange, Round, Table
from tables.rounds import records
from tests.forms import hidden_fields
from tests.integrity.tampering import after, said
from tests.payouts.support import correct
from tests.refusals import refused
from tests.support import BANK, LOSER, PUSHER, a_record, book, step


def post(cast, least, most=1_000, **options):
    limits.post("T1", cast.pit1, least * 100, most * 100, **options)


def out_of_limits(round_id):
    return sorted(
        Round.objects.get(pk=round_id).findings.filter(kind="limit").values_list("seat", flat=True)
    )


def hands(*seats):
    cards = (LOSER, PUSHER)
    return [
        {"seat": seat, "wager": 10, "player": f"P{seat}", **cards[n]}
        for n, seat in enumerate(seats)
    ]


@pytest.fixture
def deal(cast, table):
    """Deals the tablet's open round, and gives the seats whose wagers were outside its limits."""
    play.change_table("T1", "pit1", depth="bank")

    def deal():
        felt = step(cast.d1, "dice", dice=[3, 4, 2])
        step(cast.d1, "cards", seat=0, **BANK)
        for seat in felt.hands:
            step(cast.d1, "declare", seat=seat, outcome="push")
        step(cast.d1, "settle")
        step(cast.d1, "pay")
        return out_of_limits(felt.round_id)

    return deal


def test_new_limits_wait_for_the_next_round(deal, cast):
    step(cast.d1, "seat", seat=1, wager=10)
    step(cast.d1, "seat", seat=2, wager=600)
    version = Table.get("T1").version
    post(cast, 25, 500)

    assert Table.get("T1").version == version  # so no step that waits on the tablet is refused
    assert [deal(), deal()] == [[], [1, 2]]
    assert [round.record.get("limits") for round in Round.objects.order_by("link")] == [
        None,
        {"min": "25.00", "max": "500.00"},
    ]
    assert verify().damage == []


def test_an_empty_table_takes_them_at_once(deal, cast):
    post(cast, 25, keeps_minimum=True)
    step(cast.d1, "seat", seat=1, wager=10)

    assert deal() == [1]


def test_a_kept_minimum_moves_with_its_player_and_leaves_with_them(deal, cast):
    step(cast.d1, "seat", seat=1, wager=10)
    post(cast, 25, keeps_minimum=True)
    deal()
    step(cast.d1, "move", seat=1, to=4)
    step(cast.d1, "seat", seat=1, wager=10)
    post(cast, 50, keeps_minimum=True)
    assert [deal(), deal()] == [[1], [1]]

    step(cast.d1, "leave", seat=4)
    step(cast.d1, "seat", seat=4, wager=10)
    step(cast.d1, "wager", seat=1, wager=25)

    assert deal() == [4]
    assert verify().damage == []


def test_a_round_from_the_api_is_given_the_limits_and_keeps_them(cast, table, api_of):
    def send(round_id, *seats, **more):
        body = a_record(id=round_id, at=None, hands=hands(*seats), **more)
        return api_of(cast.d1).post("/api/v1/rounds/", body)

    send("A", 1)
    post(cast, 25, keeps_minimum=True)
    assert [send("B", 1, 2).status_code for _ in range(2)] == [201, 200]
    assert send("C", 1, limits={"min": 5, "max": 100}).json()["code"] == "server-supplies"
    post(cast, 5)
    correct(Round.objects.get(pk="B"), dice=[1, 1, 1])

    exported = read_record(records.full_json(Round.objects.get(pk="B"))).corrected()
    found = settle(exported, exported.resolve_rules()).findings
    assert out_of_limits("B") == [one.seat for one in found if one.kind == "limit"] == [2]
    assert verify().damage == []


def test_an_imported_round_is_judged_by_the_limits_at_its_time(cast, table):
    post(cast, 25, keeps_minimum=True)

    def slip(round_id, minutes, *seats, **more):
        at = timezone.now() + timedelta(minutes=minutes)
        return a_record(id=round_id, at=at.isoformat(), hands=hands(*seats), **more)

    book(slip("A", -3, 1), slip("B", 2, 1, 2))
    book(slip("C", 4, 1, 2, limits={"min": 5, "max": 100}))

    assert [out_of_limits(name) for name in "ABC"] == [[], [2], [2]]


def test_limits_never_reach_outside_the_published_ones(cast, table):
    for least, most in ((1, 100), (5, 5_000)):
        with refused("limits-outside-rules", "$5 to $1,000"):
            post(cast, least, most)
    with refused("limits-out-of-order"):
        post(cast, 100, 50)
    post(cast, 25, 500)

    play.change_table("T1", "pit1", catalog.game("standard", {"max_wager": 200}))

    assert str(play.felt_of(Table.get("T1")).limits) == "$25 to $200"


def test_the_form_is_harmless_twice_and_refused_when_stale(cast, table, client_of):
    client, url = client_of(cast.pit1), reverse("pit:limits", args=["T1"])
    sent = hidden_fields(client.get(url).text) | {"least": "25", "most": "500"}

    assert [client.post(url, sent).status_code for _ in range(2)] == [302, 302]
    assert "has changed" in client.post(url, sent | {"least": "10"}).text
    assert LimitChange.objects.count() == 1
    assert "$25 to $500" in client.get(reverse("pit:floor")).text


def test_verify_finds_limits_that_were_edited_for_a_round(deal, cast):
    post(cast, 25)
    step(cast.d1, "seat", seat=1, wager=25)
    assert "its limits are not" in said(after(lambda: Table.objects.update(limits=None)))

    kept = Table.get("T1").limits
    Table.objects.update(limits=None)
    deal()
    Table.objects.update(limits=kept)

    assert "its limits were not" in said(verify())
