"""A player who banks too many rounds running, in rounds that come in whole."""

import pytest

from tables.models import Finding
from tests.support import BANK, a_record, book

pytestmark = pytest.mark.django_db


def banked(minute, seat=2, player=None, **fields):
    return a_record(
        id=f"R{minute}",
        game="cardroom",
        at=f"2026-03-14T{19 + minute // 60}:{minute % 60:02}:00-07:00",
        bank={"seat": seat, "player": player, **BANK},
        **fields,
    )


@pytest.mark.parametrize(
    ("rounds", "found"),
    [
        ([banked(0), banked(2), banked(4), banked(6)], ["R4", "R6"]),
        ([banked(0), banked(2), banked(4, seat=3), banked(6)], []),
        ([banked(0), banked(2, void="misdeal"), banked(4)], []),
        ([banked(0), banked(2), banked(3, seat=3, void="misdeal"), banked(4)], ["R4"]),
        ([banked(0, 2, "Ann"), banked(2, 3, "ann"), banked(4, 4, "Ann")], ["R4"]),
        ([banked(0, 2, "Ann"), banked(2, 2, "Ann"), banked(4, 2, "Bo")], []),
        ([banked(0), banked(2), banked(100)], []),
        ([banked(0), banked(4), banked(2)], ["R2"]),
    ],
)
def test_a_third_round_running_is_a_finding(rounds, found):
    book(*rounds)
    assert sorted(Finding.objects.filter(kind="rotation").values_list("round", flat=True)) == found
