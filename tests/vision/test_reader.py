"""The shipped weights, on drawn pictures."""

import json
import os
import subprocess
import sys
from random import Random

import pytest
from PIL import Image, ImageDraw, ImageFilter

from tests.vision.tables import as_dealt, as_read, dealt
from vision.drawing import draw_hand, draw_table
from vision.hands import in_boxes, one_hand
from vision.reader import WEIGHTS, find_indices, read_cards

LOW, HIGH = "Kd 9c", "Jk Th 6s 3d 5c"
SEVEN = {*LOW.split(), *HIGH.split()}


@pytest.mark.parametrize("seed", [1, 2])
def test_a_whole_table_is_read(seed):
    picture, boxes = draw_table(dealt(seed), seed)
    assert as_read(in_boxes(find_indices(picture), boxes, picture.size)) == as_dealt(dealt(seed))


@pytest.mark.parametrize("degrees", [0, 25, 90, 180])
def test_a_hand_is_read_any_way_up(degrees):
    picture = draw_hand(LOW, HIGH, 3).rotate(degrees, Image.Resampling.BICUBIC, expand=True)
    assert as_read({"1": one_hand(find_indices(picture))}) == as_dealt({"1": (LOW, HIGH)})


def test_both_corners_are_found_and_the_card_is_read_once():
    picture = draw_hand("Qh", "", 1)
    top, bottom = sorted(find_indices(picture), key=lambda index: index.y)
    assert top.card == bottom.card == "Qh"
    assert top.height == pytest.approx(76, rel=0.1)
    assert bottom.angle == pytest.approx(180, abs=10)
    assert [index.card for index in read_cards(picture)] == ["Qh"]


@pytest.mark.parametrize("blur", [4, 6, 9])
def test_a_blurred_card_is_never_sure_and_wrong(blur):
    picture = draw_hand(LOW, HIGH, blur).filter(ImageFilter.GaussianBlur(blur))
    assert {index.card for index in find_indices(picture) if index.sure} <= SEVEN


def test_a_card_whose_suit_is_covered_is_not_sure():
    picture = draw_hand("", "8s 4h", 1)
    (eight,) = (index for index in find_indices(picture) if index.card == "8s")
    ImageDraw.Draw(picture).circle((eight.x, eight.y + 32), 24, (200, 160, 130))
    assert {index.card for index in find_indices(picture) if index.sure} == {"4h"}


@pytest.mark.parametrize(("cards", "sure"), [("Jk", False), ("Jk 4h", True)])
def test_a_joker_is_sure_only_beside_another_card(cards, sure):
    read = {index.card: index.sure for index in read_cards(draw_hand(cards, "", 1))}
    assert read["Jk"] is sure


def test_an_empty_felt_has_no_cards():
    assert find_indices(draw_table({}, 1)[0]) == []


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (5, 900), (300, 200)])
def test_noise_of_any_shape_has_no_cards(size):
    assert (
        find_indices(Image.frombytes("RGB", size, Random(0).randbytes(3 * size[0] * size[1]))) == []
    )


def test_a_seed_fixes_a_drawn_picture():
    assert draw_hand(LOW, HIGH, 1) == draw_hand(LOW, HIGH, 1) != draw_hand(LOW, HIGH, 2)


def test_the_weights_are_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 10**7


@pytest.mark.standalone
def test_the_command_reads_on_past_a_bad_file_and_needs_no_house(tmp_path):
    draw_hand(LOW, HIGH, 1).save(tmp_path / "hand.jpg")
    (tmp_path / "notes.jpg").write_text("As Kd")
    names = [str(tmp_path / name) for name in ("notes.jpg", "missing.jpg", "hand.jpg")]
    run = subprocess.run(
        [sys.executable, "manage.py", "read_cards", *names],
        env={"PATH": os.environ["PATH"], "CHUNG_DATA": str(tmp_path / "data")},
        capture_output=True,
        text=True,
    )
    lines = [json.loads(line) for line in run.stdout.splitlines()]
    assert [line["image"] for line in lines] == names
    assert [line.get("code") for line in lines] == ["not-a-picture", "unreadable-picture", None]
    assert {card["card"] for card in lines[2]["cards"] if card["sure"] is True} == SEVEN
    assert all(0 < card["x"] < 1280 and 0 < card["y"] < 720 for card in lines[2]["cards"])
    assert run.returncode == 1
    assert not (tmp_path / "data").exists()


@pytest.mark.standalone
def test_the_server_starts_without_loading_onnxruntime():
    script = (
        "import sys, django; django.setup(); import casino.urls, vision.reader;"
        "sys.exit('onnxruntime' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
