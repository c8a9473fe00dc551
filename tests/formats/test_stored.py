"""Data that an earlier release wrote must still open, migrate, verify and add up."""

import json
from pathlib import Path

import pytest

from casino.models import Staff
from payouts.models import BuyIn, ChipSlip, ClosedDay, TaxFlag
from players import tax_numbers
from players.models import TaxForm
from tables.models import Correction, Finding, Round
from tests.integrity.tampering import command
from tests.support import WINNER, step

FIRST, SECOND = Path(__file__).parent / "1", Path(__file__).parent / "2"


@pytest.fixture(autouse=True)
def empty_house(transactional_db, settings, tmp_path):
    settings.CHUNG_DATA = tmp_path


def restore(folder):
    command("restore", folder / "house.backup", "--key", folder / "chain-key.txt")


def verified(folder):
    return command("verify", "--heads", folder / "heads.txt")[0]


def finish_the_open_round():
    dealer = Staff.objects.get(username="d1")
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    assert Round.objects.get(pk="T1-0002").result["house"] == "-23.75"


def test_the_first_format_opens_migrates_and_verifies():
    restore(FIRST)
    assert "intact: 20 rounds" in verified(FIRST)
    counts = [model.objects.count() for model in (Correction, TaxFlag, ChipSlip, ClosedDay)]
    assert counts == [3, 3, 4, 1]
    assert len(set(Round.objects.values_list("game"))) == 9

    # Commission on the closed day, by round: plain 0.65, banked 3.00 and 4.50, overpaid 1.00,
    # fixed 2.00 and custom 0.75. The mis-set and both jackpots push. Later changes are adjustments.
    day = ("--from", "2026-03-14", "--to", "2026-03-14")
    total = json.loads(command("report", "rake", *day, "--format", "json")[0])["total"]
    assert (total["rounds"], total["commission"]) == (8, "11.90")

    finish_the_open_round()
    assert "intact: 21 rounds" in verified(FIRST)


def test_the_second_format_opens_migrates_and_verifies():
    restore(SECOND)
    assert "intact: 27 rounds" in verified(SECOND)
    assert len(set(Round.objects.values_list("game"))) == 14
    assert sorted(BuyIn.objects.values_list("cents", flat=True)) == [200_00, 10_500_00]

    # The camera read a loss of $25.00, and the dealer entered a win of $23.75.
    overruled = Finding.objects.get(round="T4-0001")
    assert (overruled.code, overruled.cost_cents) == ("camera", 48_75)

    winner = TaxForm.objects.get(voiding=None).winner
    assert tax_numbers.read(winner, "books", "a test") == "000000000"

    finish_the_open_round()
    assert "intact: 28 rounds" in verified(SECOND)
