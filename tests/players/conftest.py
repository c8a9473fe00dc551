import pytest

from paigow import catalog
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
