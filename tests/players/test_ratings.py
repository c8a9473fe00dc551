from html import unescape

import pytest

from casino.models import Job
from paigow.odds import MainOdds
from paigow.odds.outcomes import Banking, Figures
from payouts.query import Query
from pit.desk import directory, ratings
from pit.desk.directory import Entered
from pit.desk.reports import Ratings
from rulebook.odds import runs
from rulebook.odds.choice import Choice
from tables.models import Table
from tests.pit.support import correct
from tests.players.support import play_seat_one, rows, today, url
from tests.support import BANK, LOSER, PUSHER, WINNER, a_record, book, step

# Round figures, in place of a long simulation.
ODDS = MainOdds(
    "classic", "classic", Figures(0.28, 0.42, 0.3, 0.025), banking=(Banking(1, -0.002, 0, 0),)
)


@pytest.fixture(autouse=True)
def _known_odds(monkeypatch):
    monkeypatch.setattr(ratings, "_main_odds", lambda digest: ODDS)


def figures(row, *names):
    return tuple(row[name] for name in names or ("hands", "wagered", "theoretical", "actual"))


def test_a_rating_is_from_the_real_wagers_and_follows_a_correction(floor):
    step(floor.d1, "seat", seat=1, wager=100, player="4107")
    step(floor.d1, "buy-in", seat=1, amount=500)
    won = play_seat_one(floor.d1)
    step(floor.d1, "wager", seat=1, wager=300)
    play_seat_one(floor.d1, LOSER)
    [row] = rows(Ratings, "player")
    assert figures(row) == (2, "400.00", "10.00", "-205.00")
    assert figures(row, "key", "average_bet", "comps", "cash_in") == (
        "4107",
        "200.00",
        "2.00",
        "500.00",
    )
    assert [figures(visit, "key", "minutes") for visit in rows(Ratings, "visit")] == [(won, 2)]
    assert [one["actual"] for one in rows(Ratings, "round", player="4107")] == ["95.00", "-300.00"]
    correct(won, void=True)
    assert figures(rows(Ratings, "player")[0]) == (1, "300.00", "7.50", "-300.00")


def test_a_guest_has_no_rating_until_the_pit_names_them(floor):
    visit = step(floor.d1, "seat", seat=1, wager=20).seats[1].key
    play_seat_one(floor.d1)
    step(floor.d1, "leave", seat=1)
    step(floor.d1, "seat", seat=1, wager=50)
    play_seat_one(floor.d1)
    assert rows(Ratings, "player") == []
    directory.name(Entered("T1", visit, ""), "a-22", "pit1")
    [row] = rows(Ratings, "player", player="a-22")
    assert figures(row, "key", "name", "wagered") == ("A-22", "Bo Park", "20.00")


def test_side_bets_and_banking_have_their_own_edges_and_a_pause_ends_a_visit(cast, people):
    fortune = {"seat": 1, "wager": 40, "side": {"fortune": 10}, "player": "Blue hat", **PUSHER}
    against = {"seat": 1, "wager": 1000, "player": "Blue hat", **WINNER}
    book(
        a_record(game="fortune", hands=[fortune]),
        a_record(
            id="R2",
            at="2026-03-14T22:05:00-07:00",
            game="fortune",
            bank={"seat": 2, "player": "4107", **BANK},
            hands=[against],
        ),
    )
    march = Query(today().replace(2026, 3, 1), today().replace(2026, 3, 31), "visit")
    visits = Ratings().sheet(march).to_json()["rows"]
    assert [figures(row, "player", "hands", "theoretical", "actual") for row in visits] == [
        ("Blue hat", 1, "1.78", "-10.00"),  # 2.5% of $40, and 7.7656% of $10
        ("Blue hat", 1, "25.00", "950.00"),
        ("4107", 0, "2.00", "-1000.00"),
    ]


def test_the_page_waits_for_the_odds_and_each_figure_opens_to_its_rounds(floor, client_of):
    step(floor.d1, "seat", seat=1, wager=100, player="4107")
    round_id, pit = play_seat_one(floor.d1), client_of(floor.pit1)
    assert b"Working out the odds" in pit.get(url("ratings")).content
    job = runs.job_for(Choice(Table.get("T1").rule_set))
    Job.objects.filter(pk=job.pk).update(state="done", result={"main": ODDS.to_json(), "side": {}})
    for by in Ratings.groupings[:3]:
        [cells] = pit.get(url("ratings"), {"by": by}).context["sheet"]["rows"]
        [link] = (cell["url"] for cell in cells if cell["column"].key == "actual")
        assert f"/pit/rounds/{round_id}/" in unescape(pit.get(link).content.decode())


def test_a_wager_that_pays_no_commission_has_a_smaller_edge(cast):
    waiver = {"commission_waived_by": {"bet": "fortune", "at_least": 10}}
    hand = {"seat": 1, "wager": 1000, "side": {"fortune": 10}, "player": "Blue hat", **PUSHER}
    day = book(a_record(game="fortune", rules=waiver, hands=[hand])).day
    [row] = Ratings().sheet(Query(day, day, "player")).to_json()["rows"]
    assert row["theoretical"] == "11.78"  # 2.5%, less 5% of the 28% that win; and $0.78 on Fortune


def test_a_prepaid_wager_whose_commission_is_waived_is_spared_it_once(cast):
    rules = {"prepay": True, "commission_waived_by": {"bet": "fortune", "at_least": 10}}
    hand = {"seat": 1, "wager": 1000, "side": {"fortune": 10}, "player": "Blue hat", **PUSHER}
    day = book(a_record(game="fortune", rules=rules, hands=[hand | {"prepaid": True}])).day
    [row] = Ratings().sheet(Query(day, day, "player")).to_json()["rows"]
    assert row["theoretical"] == "11.78"
