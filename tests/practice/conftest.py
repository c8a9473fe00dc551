import pytest

from paigow.cards import parse
from tests.support import BANK


@pytest.fixture
def stack(monkeypatch):
    """Stacks the deck: the bank gets BANK or `bank`, and the seats get these hands in turn."""

    def stack(*hands, bank=BANK):
        piles = [parse(" ".join(hand.values())) for hand in (bank, *hands)]
        for module in ("solo", "paying_drill"):
            monkeypatch.setattr(f"practice.{module}.deal", lambda rng, rules: piles)
        monkeypatch.setattr("practice.paying_drill.SEATS", len(hands))

    return stack
