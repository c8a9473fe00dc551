from random import Random

from django.db import connection
from django.test.utils import CaptureQueriesContext

from paigow import catalog
from tables.live import play
from tests import dealing


def test_a_full_table_takes_no_more_queries_than_one_seat(cast, api_of):
    play.create_table("T1", catalog.game("fortune"))
    api = api_of(cast.d1)

    def queries(seats, prefix):
        record = next(dealing.rounds(Random(1), "fortune", prefix, seats))
        with CaptureQueriesContext(connection) as made:
            assert api.post("/api/v1/rounds/", record).status_code == 201
        return len(made)

    queries(6, "first")  # it reads the rule set, and seats the players
    assert queries(6, "full") == queries(1, "alone")
