from cmath import rect
from dataclasses import replace
from math import radians

import pytest

from vision.hands import in_boxes, one_hand
from vision.indices import Index, each_once

LOW, HIGH = "Kd 9c", "As 7h 5s 3d 2c"
WIDE, TALL = 100, 140  # a card, with indices 30 tall


def row(cards, x, y, step=30, four_corners=False):
    """The corners that show when each card lies `step` to the right of the last, and over it."""
    seen = []
    for number, card in enumerate(cards.split()):
        corners = [(12, 22, 0), *[(12, TALL - 22, 180)] * four_corners]
        if step >= WIDE or card == cards[-2:]:
            corners += [(WIDE - 12, TALL - 22, 180), *[(WIDE - 12, 22, 0)] * four_corners]
        seen += [Index(card, True, x + number * step + a, y + b, 30, up) for a, b, up in corners]
    return seen


def turned(indices, degrees):
    points = (complex(i.x, i.y) * rect(1, radians(degrees)) for i in indices)
    return [
        replace(i, x=point.real, y=point.imag, angle=(i.angle + degrees) % 360)
        for i, point in zip(indices, points, strict=True)
    ]


def cards(hand):
    return tuple({i.card + "?" * (not i.sure) for i in part} for part in hand)


def as_set(low, high):
    return set(low.split()), set(high.split())


def test_a_card_is_as_sure_as_its_best_corner():
    top, bottom = row("As", 0, 0)
    assert each_once([top, replace(bottom, sure=False)]) == [top]
    assert each_once([replace(top, sure=False), bottom]) == [bottom]


BOXES = {
    "bank": {"low": [0, 0, 0.4, 0.5], "high": [0.4, 0, 1, 0.5]},
    "1": {"low": [0, 0.5, 0.4, 1], "high": [0.4, 0.5, 1, 1]},
}


def test_each_box_has_its_cards_once_from_left_to_right():
    seen = row(LOW, 20, 20) + row(HIGH, 420, 20, four_corners=True) + row("Qh", 1100, 20)
    hands = in_boxes(seen[::-1], BOXES, (1000, 400))
    assert [" ".join(i.card for i in part) for part in hands["bank"]] == [LOW, HIGH]
    assert hands["1"] == ((), ())


def test_a_card_in_two_boxes_is_unsure_in_both():
    hands = in_boxes(row(LOW, 20, 20) + row("Kd 4h", 420, 220), BOXES, (1000, 400))
    assert cards(hands["bank"]) == as_set("Kd? 9c", "")
    assert cards(hands["1"]) == as_set("", "Kd? 4h")


@pytest.mark.parametrize("degrees", [0, 37, 90, 180])
@pytest.mark.parametrize("four_corners", [False, True])
@pytest.mark.parametrize(
    ("step", "x", "y"), [(30, 40, -150), (30, 0, 150), (30, -160, 0), (30, 250, 0), (105, 150, 160)]
)
def test_two_cards_are_told_from_five_by_where_they_lie(step, x, y, four_corners, degrees):
    seen = row(LOW, x, y, step, four_corners) + row(HIGH, 0, 0, step, four_corners)
    assert cards(one_hand(turned(seen, degrees))) == as_set(LOW, HIGH)


def test_the_low_hand_may_lie_sideways():
    seen = turned(row(LOW, -150, -200), 90) + row(HIGH, 0, 0)
    assert cards(one_hand(seen)) == as_set(LOW, HIGH)


def test_one_card_is_told_from_two():
    seen = row("Kd", 0, 0) + row("As 2c", 0, 160)
    assert cards(one_hand(seen, low=1, high=2)) == as_set("Kd", "As 2c")
    assert one_hand(row("Kd", 0, 0) + row("As", 0, 160), low=1, high=2) is None


@pytest.mark.parametrize(("low", "high"), [("Kd", HIGH), (LOW, "As 7h 5s 3d")])
def test_one_card_may_be_missing(low, high):
    assert cards(one_hand(row(low, 0, 0) + row(high, 0, 160))) == as_set(low, high)


def test_a_card_in_both_groups_is_unsure():
    hand = one_hand(row(LOW, 500, 0) + row("Kd 7h 5s 3d 2c", 0, 160))
    assert "Kd?" in set.union(*cards(hand))


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [f"{LOW} {HIGH}"],
        ["Kd 9c As", "7h 5s 3d 2c"],
        ["Kd", "9c As 7h 5s 3d 2c"],
        [LOW, "As 7h 5s"],
        [LOW, f"{HIGH} Qh"],
        [LOW, "As 7h 5s", "3d 2c"],
    ],
)
def test_it_says_when_it_cannot_tell(rows):
    assert one_hand([i for n, part in enumerate(rows) for i in row(part, 0, 160 * n)]) is None
