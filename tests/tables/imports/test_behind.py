"""Paper slips with wagers behind a hand, bets for the dealer and backers."""

import pytest

from tables.imports import importer
from tables.imports.spreadsheet_rounds import SpreadsheetRounds
from tables.models import Round
from tests.refusals import refused

pytestmark = pytest.mark.django_db

SLIP = """\
id,table,dealer,at,game,dice,seat,bank,behind,tip,wager,stake,low,high,declared,paid
P-1,T1,d1,2026-03-14 21:05,cardroom-fortune,1,1,yes,,,,60,Kd 9c,As 7h 5s 3d 2c,,
P-1,,,,,,,,yes,,,70,,,,
P-1,,,,,,2,,,,50,,,,win,
P-1,,,,,,2,,,x,5,,,,,
P-1,,,,,,2,,1,,30,,,,,
"""


def run(text):
    importer.run(SpreadsheetRounds(text.encode()), create=True)


def test_rows_behind_go_by_their_number_and_then_as_typed():
    run(SLIP)
    run(SLIP)
    record = Round.objects.get().record
    assert record["bank"]["behind"] == [{"stake": "70.00"}]
    assert record["hands"][0]["behind"] == [{"wager": "30.00"}, {"wager": "5.00", "tip": True}]


@pytest.mark.parametrize(
    ("old", "new"), [(",,,70,", ",,,75,"), (",,30,,,,,", ",,35,,,,,"), (",,30,,,,,", ",,30,,,,,25")]
)
def test_a_slip_that_differs_only_behind_is_not_the_same_round(old, new):
    run(SLIP)
    with refused("id-taken"):
        run(SLIP.replace(old, new))


@pytest.mark.parametrize(
    ("new", "code"),
    [
        ("3,,1,,30,,,,,", "no-hand-at-seat"),
        ("2,,1,,,30,,,,", "no-hand-at-seat"),
        ("2,,1,,,,,,,", "cell-empty"),
        ("2,,1,,30,,,,lose,", "behind-row-has-more"),
    ],
)
def test_a_row_behind_that_makes_no_sense_is_refused_by_its_number(new, code):
    with refused(code, "row 6"):
        run(SLIP.replace("2,,1,,30,,,,,", new))
