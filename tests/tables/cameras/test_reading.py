"""What is proposed from a picture, and what is refused."""

from io import BytesIO
from unittest import mock

import pytest
from django.db import connection
from django.test import Client
from PIL import Image

from paigow import catalog
from paigow.cards import parse
from paigow.readings import MAX_READINGS
from tables.cameras import drawn, setup, turns
from tables.live import play
from tables.models import Table
from tests.camera import BOXES, SIZE, a_picture
from tests.refusals import refused
from tests.support import BANK, LOSER, PIN, WINNER, step
from tests.tables.cameras.support import DEALT, TABLE, accept, deal, finish, read, slots


def test_a_whole_table_is_proposed_with_the_bank_first_and_changes_nothing(tablet):
    version = Table.get("T1").version
    proposed = read(tablet)
    assert [hand["seat"] for hand in proposed["hands"]] == [0, 1, 2]
    assert slots(proposed, 0) == "Kd 9c / As 7h 5s 3d 2c"
    assert Table.get("T1").version == version


@pytest.mark.parametrize(
    ("seen", "proposed"),
    [
        ({"low": "Ah? Qs"}, "Qs unsure / 8s 8h 8c 4d 2d"),
        ({"high": "8s 8h 2d"}, "Ah Qs / 8s 8h 2d missing missing"),
        ({"low": "Ah Qs 6c?"}, "extra extra / 8s 8h 8c 4d 2d"),
        ({"low": "Ah Qh"}, "Ah twice / 8s 8h 8c 4d 2d"),
        ({"low": "Ah 8s"}, "Ah twice / 8h 8c 4d 2d twice"),
    ],
)
def test_a_card_in_doubt_is_asked_for(tablet, seen, proposed):
    assert slots(read(tablet, DEALT | {1: WINNER | seen}), 1) == proposed


def test_a_card_that_is_already_entered_is_asked_for_and_entered_hands_are_left_out(tablet, cast):
    step(cast.d1, "cards", **BANK)
    step(cast.d1, "declare", seat=2, outcome="surrender")
    proposed = read(tablet, {1: WINNER | {"low": "Ah Kd"}})
    assert [hand["seat"] for hand in proposed["hands"]] == [1]
    assert slots(proposed, 1) == "Ah twice / 8s 8h 8c 4d 2d"


def test_a_hand_that_is_face_down_is_not_seen(tablet):
    assert [hand["seen"] for hand in read(tablet, {0: BANK})["hands"]] == [True, False, False]
    assert read(tablet, {})["code"] == "no-cards-seen"


def test_a_hand_held_camera_reads_the_one_hand_that_it_is_asked_for(tablet):
    setup.choose("T1", "hand", "pit1")
    proposed = read(tablet, {0: LOSER}, query="?seat=2")
    assert (len(proposed["hands"]), slots(proposed, 2)) == (1, "Qh Td / Ks 9s 7d 4h 2s")
    assert read(tablet, DEALT, query="?seat=2")["code"] == "hand-unclear"
    for query in ("", "?seat=5", "?seat=x"):
        assert read(tablet, {0: LOSER}, query=query)["code"] == "no-hand-at-seat"


@pytest.mark.parametrize(
    ("picture", "code"),
    [
        (b"", "not-a-picture"),
        (a_picture()[:-900], "damaged-picture"),
        (b"x" * 8_000_001, "picture-too-large"),
        (a_picture(size=(400, 400)), "view-changed"),
    ],
    ids=["empty", "cut short", "large", "square"],
)
def test_a_bad_picture_gets_its_cause(tablet, picture, code):
    assert read(tablet, picture=picture)["code"] == code


def test_a_camera_is_read_only_when_it_is_ready_and_cards_are_out(tablet, cast):
    setup.choose("T1", "", "pit1")
    assert read(tablet)["code"] == "no-camera"
    setup.choose("T1", "mounted", "pit1")
    assert read(tablet)["code"] == "boxes-not-marked"
    step(cast.d1, "undo")
    assert read(tablet)["code"] == "wrong-stage"


def test_a_round_takes_only_so_many_pictures_and_still_settles(tablet, cast):
    for _ in range(MAX_READINGS):
        proposed = read(tablet)
    assert read(tablet)["code"] == "too-many-pictures"
    accept(cast.d1, proposed)
    assert len(finish(cast.d1).record["pictures"]) == MAX_READINGS


def test_a_dealer_sees_the_cropped_picture_only_while_the_round_is_theirs_and_open(tablet, cast):
    proposed = read(tablet)
    kept = Image.open(BytesIO(tablet.get(proposed["picture"]).content))
    assert kept.width < SIZE[0] / 2
    assert kept.height < SIZE[1] / 2
    relief = Client()
    relief.post(f"{TABLE}sign-in/", {"username": "d2", "pin": PIN})
    assert tablet.get(proposed["picture"]).status_code == 404
    assert read(tablet)["code"] == "other-dealer-has-table"
    assert relief.get(proposed["picture"]).status_code == 200
    accept(cast.d2, proposed)
    finish(cast.d2)
    assert relief.get(proposed["picture"]).status_code == 404


def test_a_reading_is_accepted_only_for_its_own_table_round_and_deal(tablet, cast):
    proposed = read(tablet)
    play.create_table("T2", catalog.game("standard"))
    deal(cast.d2, "T2")
    with refused("unknown-reading"):
        step(cast.d2, "read", "T2", reading=proposed["reading"], hands=[BANK])
    step(cast.d1, "undo")
    step(cast.d1, "dice", dice=[9])
    with refused("unknown-reading"):
        accept(cast.d1, proposed)
    accept(cast.d1, proposed := read(tablet))
    finish(cast.d1)
    deal(cast.d1)
    with refused("unknown-reading"):
        accept(cast.d1, proposed)


def test_no_transaction_is_open_while_a_picture_is_read(transactional_db, tablet):
    held = []
    with mock.patch("vision.reader.find_indices") as find:
        find.side_effect = lambda picture: held.append(connection.in_atomic_block) or []
        tablet.post(f"{TABLE}camera/read/", a_picture(), "image/jpeg")
    assert held == [False]


def test_a_read_waits_its_turn_at_the_cores_and_then_gives_up(tablet, monkeypatch):
    monkeypatch.setattr(turns, "TURNS", 1)
    monkeypatch.setattr(turns, "WAIT_SECONDS", 0)
    with turns.turn_to_read():
        assert read(tablet)["code"] == "reader-busy"
    assert read(tablet)["hands"]


def test_the_real_reader_reads_a_drawn_felt_which_feeds_no_cards_outside_the_demo(
    tablet, cast, settings
):
    with refused("demo-only"):
        setup.choose("T1", "drawn", "pit1")
    settings.CHUNG_DEMO = True
    setup.choose("T1", "drawn", "pit1")
    proposed = tablet.post(f"{TABLE}camera/read/").json()
    dealt = drawn.hands_dealt(play.felt_of(Table.get("T1")))
    sure = [
        parse(slot["card"])[0] in parse(dealt[hand["seat"]][row])
        for hand in proposed["hands"]
        for row in ("low", "high")
        for slot in hand[row]
        if slot["card"]
    ]
    assert proposed["drawn"]
    assert all(sure)
    assert len(sure) >= 19

    settings.CHUNG_DEMO = False
    assert tablet.post(f"{TABLE}camera/read/").json()["code"] == "demo-only"
    with refused("unknown-reading"):
        accept(cast.d1, proposed, dealt)


def test_hands_that_have_no_boxes_are_named(tablet, cast):
    setup.mark_boxes("T1", {0: BOXES[0]}, SIZE, "pit1")
    accept(cast.d1, read(tablet), {0: BANK})
    assert read(tablet)["error"] == "The pit has marked no boxes for seat 1, seat 2."


def test_a_hand_held_camera_that_still_shows_the_last_hand_is_told_so(tablet, cast):
    setup.choose("T1", "hand", "pit1")
    accept(cast.d1, read(tablet, {0: BANK}, query="?seat=0"), {0: BANK})
    assert read(tablet, {0: BANK}, query="?seat=1")["error"] == (
        "These cards are entered for the dealer. Show the camera the hand of seat 1."
    )
    assert slots(read(tablet, {0: BANK}, query="?seat=0"), 0) == "Kd 9c / As 7h 5s 3d 2c"
