"""Data that an earlier release wrote must still open, migrate, verify and add up."""

import json
from pathlib import Path

from casino.models import Staff
from payouts.models import ChipSlip, ClosedDay, TaxFlag
from tables.models import Correction, Round
from tests.integrity.tampering import command
from tests.support import WINNER, step

FIRST = Path(__file__).parent / "1"


def test_the_first_format_opens_migrates_and_verifies(transactional_db, settings, tmp_path):
    settings.CHUNG_DATA = tmp_path
    command("restore", FIRST / "house.backup", "--key", FIRST / "chain-key.txt")
    assert "intact: 20 rounds" in command("verify", "--heads", FIRST / "heads.txt")[0]
    counts = [model.objects.count() for model in (Correction, TaxFlag, ChipSlip, ClosedDay)]
    assert counts == [3, 3, 4, 1]
    assert len(set(Round.objects.values_list("game"))) == 9

    # Commission on the closed day, by round: plain 0.65, banked 3.00 and 4.50, overpaid 1.00,
    # fixed 2.00 and custom 0.75. The mis-set and both jackpots push. Later changes are adjustments.
    day = ("--from", "2026-03-14", "--to", "2026-03-14")
    total = json.loads(command("report", "rake", *day, "--format", "json")[0])["total"]
    assert (total["rounds"], total["commission"]) == (8, "11.90")

    # The round that was left open can be finished.
    dealer = Staff.objects.get(username="d1")
    step(dealer, "cards", seat=1, **WINNER)
    step(dealer, "settle")
    assert Round.objects.get(pk="T1-0002").result["house"] == "-23.75"
    assert "intact: 21 rounds" in command("verify", "--heads", FIRST / "heads.txt")[0]
