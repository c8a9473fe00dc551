from datetime import UTC, datetime
from random import Random

import pytest
from django.utils import timezone

from paigow import catalog
from paigow.random_rounds import random_round
from tests.payouts.support import TODAY, at, correct, enter_drop, sign
from tests.support import a_record, book


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Django's clock runs from noon of TODAY, so that no day can end in the middle of a test."""
    ahead = at(12, TODAY) - datetime.now(UTC)

    class Shifted(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + ahead

    monkeypatch.setattr(timezone, "datetime", Shifted)


@pytest.fixture
def busy_days(cast, table):
    """Two days of four games, with wrong payments, a jackpot, voids, counts and a correction."""
    rng = Random(3)
    games = {"T1": "standard", "T2": "progressive", "T3": "cardroom", "T4": "fortune"}
    records = [
        random_round(
            rng,
            catalog.game(game, {"rounding": "up-25"}),
            error_rate=0.3,
            id=f"{code}-{n}",
            table=code,
            dealer=f"d{n % 2 + 1}",
            at=at(7 + n * 5).isoformat(),
        )
        | {"rules": {"rounding": "up-25"}}
        for code, game in games.items()
        for n in range(9)
    ]
    five_aces = {"seat": 1, "wager": 13, "side": {"progressive": 1}, "player": "Card 4107"}
    five_aces["behind"] = [{"wager": 2, "tip": True}]
    five_aces |= {"cards": "As Ah Ad Ac Jk 8s 8h"}
    bank = {"seat": 0, "cards": "Kd Qs 9c 7h 5s 3d 2c"}
    jackpot = a_record(id="J1", table="T2", game="progressive", bank=bank, hands=[five_aces])
    jackpot["rules"] = {"tax_amount": 600}
    book(*records, jackpot, a_record(id="V1", void="Shuffler jam"))
    correct(book(a_record(id="C1")), void=True)
    sign(cast, "opener", 20_000, 6)
    sign(cast, "fill", 5_000, 12)
    sign(cast, "credit", 1_000, 13)
    sign(cast, "closer", 18_500, 29.9)
    enter_drop(8_000)
