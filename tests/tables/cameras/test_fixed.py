"""A camera that posts its own pictures."""

from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from casino.server import gate
from paigow import catalog
from tables.cameras import setup
from tables.live import play
from tests.camera import BOXES, SIZE, a_picture
from tests.support import BANK, step
from tests.tables.cameras.support import ANOTHER_WINNER, accept, deal, finish, read, slots
from vision.pictures import MAX_BYTES

ROUTE = "/api/v1/tables/T1/picture/"


@pytest.fixture
def clock():
    with time_machine.travel(timezone.now(), tick=False) as clock:
        yield clock


@pytest.fixture
def camera(tablet):
    setup.choose("T1", "fixed", "pit1")
    setup.mark_boxes("T1", BOXES, SIZE, "pit1")
    return Client(headers={"Authorization": f"Bearer {setup.issue_token('T1', 'pit1')}"})


@pytest.fixture
def post(camera, clock):
    def a_second_later(colour):
        clock.shift(timedelta(seconds=1))
        assert camera.post(ROUTE, a_picture(colour), "image/jpeg").status_code == 204

    return a_second_later


def test_only_a_fresh_picture_is_read_and_never_one_from_the_tablet(tablet, post, clock):
    assert read(tablet)["code"] == "no-fresh-picture"
    post("green")
    assert slots(read(tablet, picture=b""), 0) == "Kd 9c / As 7h 5s 3d 2c"
    clock.shift(timedelta(seconds=4))
    assert read(tablet)["code"] == "no-fresh-picture"


def test_a_picture_from_before_the_dice_is_not_read_even_if_it_comes_again(tablet, post, cast):
    step(cast.d1, "undo")
    post("green")
    step(cast.d1, "dice", dice=[8])
    assert read(tablet)["code"] == "no-fresh-picture"
    post("green")
    assert read(tablet)["code"] == "no-fresh-picture"
    post("blue")
    assert read(tablet)["hands"]


def test_a_new_picture_of_the_last_rounds_cards_is_not_read(tablet, post, cast):
    post("green")
    accept(cast.d1, read(tablet))
    finish(cast.d1)
    deal(cast.d1)
    post("blue")
    assert read(tablet)["code"] == "no-fresh-picture"
    assert read(tablet, {0: ANOTHER_WINNER, 1: BANK})["hands"]


def test_its_token_does_nothing_else_and_no_other_token_does_this(camera, api_of, cast, client):
    play.create_table("T2", catalog.game("standard"))
    other = camera.post("/api/v1/tables/T2/picture/", a_picture(), "image/jpeg")
    assert other.json()["code"] == "wrong-table"
    for path in ("tables/T1/", "tables/T1/settle/", "rounds/", "reports/master/"):
        for method in (camera.get, camera.post):
            assert method(f"/api/v1/{path}").status_code == 401
    assert camera.get(ROUTE).status_code == 405
    for stranger in (client, api_of(cast.d1), api_of(cast.pit1)):
        assert stranger.post(ROUTE, a_picture(), content_type="image/jpeg").status_code == 401


@pytest.mark.parametrize("ended_by", ["a new token", "another kind"])
def test_its_token_can_be_ended(camera, ended_by):
    if ended_by == "a new token":
        setup.issue_token("T1", "pit1")
    else:
        setup.choose("T1", "mounted", "pit1")
    assert camera.post(ROUTE, a_picture(), "image/jpeg").status_code == 401


def test_a_bad_or_hasty_picture_gets_its_cause(camera, post):
    assert camera.post(ROUTE, b"hello", "image/jpeg").json()["code"] == "not-a-picture"
    assert camera.post(ROUTE).json()["code"] == "not-a-picture"
    post("green")
    hasty = camera.post(ROUTE, a_picture(), "image/jpeg")
    assert (hasty.status_code, hasty["Retry-After"]) == (429, "1")


def test_a_picture_that_is_cut_short_is_refused_and_the_one_before_it_stays(
    tablet, camera, post, clock
):
    post("green")
    clock.shift(timedelta(seconds=1))
    assert camera.post(ROUTE, a_picture()[:-900], "image/jpeg").json()["code"] == "damaged-picture"
    assert slots(read(tablet), 0) == "Kd 9c / As 7h 5s 3d 2c"


def test_the_largest_picture_gets_past_the_gate_and_django(camera):
    largest = a_picture().ljust(MAX_BYTES, b"\0")
    assert gate._limit(ROUTE, MAX_BYTES) > MAX_BYTES > gate._limit("/api/v1/rounds/", MAX_BYTES)
    assert camera.post(ROUTE, largest + b"\0", "image/jpeg").json()["code"] == "picture-too-large"
    assert camera.post(ROUTE, largest, "image/jpeg").status_code == 204
