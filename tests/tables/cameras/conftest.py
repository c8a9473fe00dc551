import pytest
from django.test import Client

from tables.cameras import setup
from tests.camera import BOXES, SIZE
from tests.support import PIN
from tests.tables.cameras.support import TABLE, deal


@pytest.fixture
def tablet(cast, table):
    """d1's, at T1, with a mounted camera. Seats 1 and 2 have $25 and $10 up, and cards are out."""
    client = Client()
    client.post(f"{TABLE}sign-in/", {"username": "d1", "pin": PIN})
    setup.choose("T1", "mounted", "pit1")
    setup.mark_boxes("T1", BOXES, SIZE, "pit1")
    deal(cast.d1)
    return client
