import pytest

from paigow import catalog
from payouts import chips
from players import cards
from players.cards import Details
from tables.live import play


@pytest.fixture
def people(db):
    """Two players with cards, and one who is barred."""
    cards.save(
        [Details("4107", "Ann Lee"), Details("A-22", "Bo Park"), Details("666", "Cy Roe", True)],
        "pit1",
    )


@pytest.fixture
def floor(cast, table, people):
    """T1 plays the standard game, and T2 the progressive one."""
    play.create_table("T2", catalog.game("progressive"))
    return cast


@pytest.fixture
def open_tray(cast):
    """Signs a table's opener now, or another count."""

    def sign(table, kind="opener", cents=20_000_00):
        chips.sign(table, kind, {chips.LOOSE: cents}, chips.Signers(cast.d1, cast.pit1))

    return sign
