"""Setting a camera up, and what the pit sees of its pictures."""

import json
from datetime import timedelta
from io import BytesIO

import pytest
import time_machine
from django.utils import timezone
from PIL import ExifTags, Image
from playwright.sync_api import expect

from casino import jobs
from casino.history.models import Change
from casino.models import House, Role
from casino.seen import fingerprint
from integrity.verify import verify
from tables.cameras import files, frames, setup
from tables.models import Table
from tests.camera import BOXES, a_picture
from tests.pit.support import text
from tests.support import WINNER, hire
from tests.tables.cameras.support import DEALT, TABLE, accept, finish, read

PAGE = "/pit/cameras/T1/"


@pytest.fixture
def round(tablet, cast):
    """One card was asked for, and the dealer changed one of the other 20."""
    proposed = read(tablet, DEALT | {1: {"low": "Ah Qs?", "high": "8s 8h 8c 4d 2h"}})
    accept(cast.d1, proposed, DEALT | {1: WINNER})
    return finish(cast.d1)


def picture_of(round):
    return f"/pit/rounds/{round.id}/pictures/{round.record['pictures'][0]['sha256']}/"


def send(pit, **said):
    shown = setup.boxes_as_shown if "boxes" in said else setup.as_shown
    return pit.post(PAGE, {"seen": fingerprint(shown(Table.get("T1")))} | said)


def test_each_change_is_logged_and_a_stale_page_changes_nothing(cast, table, client_of):
    pit, seen = client_of(cast.pit1), fingerprint(setup.as_shown(table))
    send(pit, kind="fixed")
    assert send(pit, kind="hand", seen=seen).status_code == 409
    assert send(pit, kind="drawn").status_code == 400
    token = send(pit, token="").context["token"]
    for seats in ({0: 0, 1: 1}, {1: 3, 2: 2}):
        boxes = {seat: BOXES[row] for seat, row in seats.items()}
        send(pit, boxes=json.dumps(boxes), width=640, height=360)
    assert list(Change.objects.filter(by="pit1").reverse().values_list("what", flat=True)) == [
        "Camera: None → Fixed.",
        "Camera: new token.",
        "Camera: boxes of the dealer marked, seat 1 marked.",
        "Camera: boxes of the dealer cleared, seat 1 moved, seat 2 marked.",
    ]
    assert token not in pit.get(PAGE).text


@pytest.mark.parametrize(
    ("boxes", "says"),
    [
        ({1: BOXES[1], 2: BOXES[1]}, "seat 1's low box overlaps seat 2's low box"),
        ({1: BOXES[1] | {"low": [0.2, 0.2, 0.1, 0.3]}}, "too small"),
        ({1: BOXES[1] | {"low": [0, 0, 0.1, 2]}}, "less than or equal to 1"),
        ({1: {"low": BOXES[1]["low"]}}, "high: is missing"),
        ([1], "should be an object"),
    ],
)
def test_bad_boxes_are_refused(tablet, cast, client_of, boxes, says):
    before = setup.view_of(Table.get("T1"))
    response = send(client_of(cast.pit1), boxes=json.dumps(boxes), width=640, height=360)
    assert says in text(response).lower()
    assert (response.status_code, setup.view_of(Table.get("T1"))) == (400, before)


def test_the_pit_sees_the_share_of_cards_that_were_asked_for_and_corrected(round, cast, client_of):
    assert "T1 Mounted 1 20 4.8% (1) 5.0% (1)" in text(client_of(cast.pit1).get("/pit/cameras/"))
    assert f"/pit/rounds/{round.id}/" in client_of(cast.pit1).get(PAGE).text


def test_a_hand_with_no_sure_card_counts_against_the_camera(tablet, cast, client_of):
    accept(cast.d1, read(tablet, {0: {"low": "Kd? 9c?"}}))
    finish(cast.d1)
    assert "T1 Mounted 1 0 100.0% (7) 0.0% (0)" in text(client_of(cast.pit1).get("/pit/cameras/"))


def test_only_the_pit_and_auditors_open_pictures(round, cast, client_of):
    people = (cast.pit1, hire("eye", Role.AUDITOR), cast.books, cast.d1, cast.admin)
    for address in (picture_of(round), f"{PAGE}newest/"):
        assert [client_of(p).get(address).status_code for p in people] == [200, 200, 403, 403, 403]
    replay = client_of(cast.pit1).get(f"/pit/rounds/{round.id}/")
    assert picture_of(round) in replay.text
    assert "Dealer changed" in replay.text
    assert picture_of(round) not in client_of(cast.books).get(f"/pit/rounds/{round.id}/").text


def test_a_picture_that_was_altered_says_so_and_one_that_is_gone_is_no_damage(
    round, cast, client_of
):
    pit, [file] = client_of(cast.pit1), files.folder("rounds").rglob("*.jpg")
    file.write_bytes(a_picture("red"))
    assert "no longer matches" in pit.get(f"/pit/rounds/{round.id}/").text
    assert pit.get(picture_of(round)).status_code == 404
    assert [problem.round_id for problem in verify().damage] == [round.id]
    file.unlink()
    assert "not on this server" in pit.get(f"/pit/rounds/{round.id}/").text
    assert verify().intact


def test_pictures_are_kept_for_the_propertys_days_and_then_deleted(
    round, cast, client_of, settings
):
    settings.CHUNG_ROUTINES = [name for name in settings.CHUNG_ROUTINES if "cameras" in name]
    House.objects.update_or_create(pk=1, defaults={"picture_days": 3})
    for days, status in ((2.99, 200), (4.01, 404)):
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            jobs.queue_routine_work()
            pit = client_of(hire(f"pit{status}", Role.PIT))
            assert pit.get(picture_of(round)).status_code == status
            replay = pit.get(f"/pit/rounds/{round.id}/").text
            assert (
                ("its time ran out" in replay) == (frames.newest("T1") is None) == (status == 404)
            )


def test_the_pit_drags_boxes_onto_the_picture(new_page, tablet, cast):
    setup.choose("T1", "", "pit1")
    setup.choose("T1", "mounted", "pit1")
    assert tablet.post(f"{TABLE}camera/view/", a_picture(), "image/jpeg").status_code == 204
    page = new_page(cast.pit1)
    page.goto(PAGE)
    frame, save = page.locator(".view img").bounding_box(), page.get_by_text("Save the boxes")

    def drag(left, top, right, bottom):
        page.mouse.move(frame["x"] + right * frame["width"], frame["y"] + top * frame["height"])
        page.mouse.down()
        page.mouse.move(frame["x"] + left * frame["width"], frame["y"] + bottom * frame["height"])
        page.mouse.up()

    page.get_by_label("Seat 2 low").click()
    drag(*BOXES[2]["low"])
    expect(save).to_be_disabled()
    drag(*BOXES[2]["high"])
    save.click()
    expect(page.get_by_text("boxes of seat 2 marked")).to_be_visible()
    view = setup.view_of(Table.get("T1"))
    assert (view.width, view.height, list(view.boxes)) == (640, 360, [2])
    for name, box in view.boxes[2]:
        assert box == pytest.approx(BOXES[2][name], abs=0.005)


def test_boxes_are_marked_on_the_picture_as_the_reader_takes_it(tablet, cast, client_of):
    exif, on_its_side = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.new("RGB", (360, 640)).save(on_its_side, "WEBP", exif=exif)
    tablet.post(f"{TABLE}camera/view/", on_its_side.getvalue(), "image/webp")
    shown = Image.open(BytesIO(client_of(cast.pit1).get(f"{PAGE}newest/").content))
    assert (shown.format, shown.size, dict(shown.getexif())) == ("JPEG", (640, 360), {})


def test_a_picture_that_cannot_be_shown_says_so_and_takes_no_boxes(new_page, tablet, cast):
    frames.keep(Table.get("T1"), a_picture()[:-900])
    page = new_page(cast.pit1)
    page.goto(PAGE)
    expect(page.get_by_text("The picture cannot be shown")).to_be_visible()
    expect(page.get_by_text("Save the boxes")).to_have_count(0)


def test_boxes_outlast_a_colleagues_new_token_but_not_their_new_boxes(cast, table, client_of):
    setup.choose("T1", "fixed", "pit1")
    pit = client_of(cast.pit1)
    seen = pit.get(PAGE).context["boxes_seen"]
    setup.issue_token("T1", "pit2")
    for status in (302, 409):
        sent = send(pit, boxes=json.dumps(BOXES), width=640, height=360, seen=seen)
        assert sent.status_code == status


def test_the_pit_is_told_what_keeps_a_camera_from_reading_a_hand(tablet, cast, client_of):
    def both_pages_say(words):
        return all(words in text(client_of(cast.pit1).get(at)) for at in ("/pit/cameras/", PAGE))

    setup.mark_boxes("T1", {seat: BOXES[seat] for seat in range(1, 6)}, (640, 360), "pit1")
    assert both_pages_say("Mounted No boxes for the dealer, seat 6")
    assert read(tablet, picture=a_picture(size=(360, 640)))["code"] == "view-changed"
    assert both_pages_say("Mounted Picture changed shape")


def test_a_new_kind_of_camera_is_not_judged_by_the_old_ones_rounds(round, cast, client_of):
    setup.choose("T1", "hand", "pit1")
    assert "T1 Hand-held — — — —" in text(client_of(cast.pit1).get("/pit/cameras/"))


def test_the_evidence_sheet_has_a_pictures_whole_hash(new_page, round, cast):
    page = new_page(cast.pit1)
    page.goto(f"/pit/rounds/{round.id}/")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.inner_text(".camera code") == round.record["pictures"][0]["sha256"]
