import re
from datetime import timedelta

from django.utils import timezone

from casino.history import chain
from casino.models import Role, Staff
from integrity import rebuilding
from tables.live import play
from tables.models import RefusedStep, Table
from tests.forms import hidden_fields
from tests.pit.support import ask, deal, text, url
from tests.support import MIS_SET_BANK, a_record, book, step


def test_a_tile_shows_the_table_as_it_stands(cast, table, client_of):
    book(a_record(id="long-ago"))
    deal(cast.d1, bank=MIS_SET_BANK)
    deal(cast.d1, paid=25)
    step(cast.d1, "seat", seat=2, wager=10)
    step(cast.d1, "bank", seat=1, answer="co-bank")
    page = text(client_of(cast.pit1).get(url("floor")))
    assert "T1 Pai Gow Poker $5 to $1,000 d1 Live" in page
    assert "Live 1 bank 2 $10 3 4 5 6 Seat 1 co-banks Taking bets" in page
    assert "Win today −$44.00 Rounds today 2 Last hour 2 Findings 2 open" in page


def test_a_tablet_that_stops_answering_is_flagged_only_while_it_has_players(cast, table, client_of):
    client, earlier = client_of(cast.pit1), timezone.now() - timedelta(minutes=5)
    Table.objects.update(seen_at=earlier)
    assert "No tablet" in text(client.get(url("floor")))
    step(cast.d1, "seat", seat=1, wager=10)
    Table.objects.update(seen_at=earlier)
    assert "Tablet quiet 5 min" in text(client.get(url("floor")))


def test_a_call_shows_until_it_is_answered(cast, table, client_of):
    client = client_of(cast.pit1)
    play.call_floor("T1")
    assert "T1 is calling the floor" in text(client.get(url("floor")))
    assert text(client.get(url("calls"))) == "Floor call: T1"
    form = hidden_fields(client.get(url("floor")).text)
    assert "calling" not in text(client.post(url("answer", "T1"), form, follow=True)).lower()
    assert text(client.get(url("calls"))) == ""


def test_answering_an_old_call_leaves_a_new_one_standing(cast, table, client_of):
    client = client_of(cast.pit1)
    Table.objects.update(called_at=timezone.now() - timedelta(minutes=5))
    form = hidden_fields(client.get(url("floor")).text)
    client.post(url("answer", "T1"), form)
    play.call_floor("T1")

    assert "T1 is calling the floor" in text(client.post(url("answer", "T1"), form, follow=True))


def test_dealers_of_one_name_are_told_apart(cast, table, client_of):
    Staff.objects.filter(role=Role.DEALER).update(name="Pat Lee")
    deal(cast.d1, paid=25)
    step(cast.d2, "handover")
    client = client_of(cast.pit1)

    assert "Pat Lee (d2)" in text(client.get(url("floor")))
    for page in ("findings", "dealers", "search"):
        assert "Pat Lee (d1)" in text(client.get(url(page)))


def test_a_paper_slip_shows_until_it_is_imported(cast, table, client_of):
    client = client_of(cast.pit1)
    step(cast.d1, "seat", seat=1, wager=13)
    step(cast.d1, "slip")
    assert "Paper slip T1-0001" in text(client.get(url("floor")))
    assert "has not been imported" in text(client.get(url("round", "T1-0001")))
    book(a_record(id="T1-0001", at=timezone.now().isoformat()))
    assert "Paper slip" not in text(client.get(url("floor")))
    assert "Went on to a paper slip" in text(client.get(url("round", "T1-0001")))


def test_a_refused_step_shows_until_it_is_seen_whatever_it_holds(cast, table, client_of):
    client = client_of(cast.pit1)
    common = {"table": table, "round_id": "T1-0001", "by": "d1", "at": timezone.now()}
    rows = [
        RefusedStep(id="a", kind="wager", data={"seat": 2, "wager": 5}, reason="Late.", **common),
        RefusedStep(id="b", kind="pay", data={"moved": 7}, reason="Malformed.", **common),
    ]
    chain.seal("T1", "round T1-0001", rows)
    assert "d1 had queued “Seat 2 bets $5.00”. Late." in text(client.get(url("floor")))
    for _ in range(2):
        page = text(client.post(url("dismiss"), {"step": "a"}, follow=True))
    assert "Late." not in page
    assert "Malformed." in page


def test_a_correction_that_waits_for_a_second_person_shows(cast, client_of):
    book(a_record())
    ask(cast.pit1)
    assert "pit1 asks for a second person" in text(client_of(cast.pit2).get(url("floor")))


def test_a_settled_round_that_was_paid_from_paper_awaits_its_slip(cast, table, client_of):
    deal(cast.d1, pay=False)
    step(cast.d1, "slip")
    assert "Paper slip T1-0001" in text(client_of(cast.pit1).get(url("floor")))


def test_a_poll_gets_only_what_changed_and_replays_no_step(cast, table, client_of, monkeypatch):
    client = client_of(cast.pit1)
    play.create_table("T2", table.rule_set)
    play.call_floor("T2")
    Table.objects.filter(code="T2").update(called_at=timezone.now() - timedelta(hours=5))

    def poll(earlier):
        shown = {"shown": re.findall(r'name="shown" value="([^"]+)"', earlier)[0]}
        with monkeypatch.context() as patch:
            patch.delattr(play, "felts_after_each")
            answer = client.get(url("floor"), shown, headers={"HX-Request": "true"}).text
        pieces = set(re.findall(r'id="((?:table|floor)-\w+)"', answer))
        return answer, pieces - {"floor-heading", "floor-shown"}

    page = client.get(url("floor")).text
    assert poll(page)[1] == set()
    step(cast.d1, "seat", seat=1, wager=10)
    answer, pieces = poll(page)
    assert pieces == poll(page)[1] == {"table-T1"}
    assert poll(answer)[1] == set()
    step(cast.d1, "slip")
    assert "floor-attention" in poll(answer)[1]
    Table.objects.filter(code="T2").update(is_active=False)
    assert {"floor-tiles", "table-T2"} & poll(answer)[1] == {"floor-tiles"}


def test_an_upgrade_sums_up_each_table_as_its_steps_left_it(cast, table):
    deal(cast.d1)
    step(cast.d1, "bank", seat=1, answer="co-bank")
    stored = Table.get("T1").summary
    Table.objects.update(summary=None)
    rebuilding.after_migration()
    assert Table.get("T1").summary == stored
    assert (stored["banker"], stored["co_bank"]) == (1, True)
