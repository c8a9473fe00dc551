import pytest

from pit import search
from pit.paging import PAGE_SIZE
from tests.pit.support import correct, text, url
from tests.pit.test_behind import shared
from tests.support import LOSER, MIS_SET_BANK, WINNER, a_record, book


@pytest.fixture
def found(cast, client_of):
    loser = {"seat": 4, "wager": 75, "player": "Card 4107", **LOSER}
    book(
        a_record(id="A", at="2026-03-14T21:05:30-07:00"),
        a_record(id="B", at="2026-03-14T21:06:00-07:00", table="T2", bank=MIS_SET_BANK),
        a_record(id="C", at="2026-03-15T09:00:00-07:00", dealer="d2", hands=[loser]),
        a_record(
            id="D", at="2026-03-15T10:00:00-07:00", hands=[{"seat": 2, "wager": 5, **WINNER}, loser]
        ),
    )
    client = client_of(cast.pit1)

    def run(query):
        return "".join(
            hit.round.id for hit in client.get(url("search"), query).context["found"].hits
        )

    return run


def test_each_thing_that_is_known_narrows_the_search(found):
    for query, expected in [
        ({}, "DCBA"),
        ({"table": "T2"}, "B"),
        ({"dealer": "d2"}, "C"),
        ({"since": "2026-03-14T21:06"}, "DCB"),
        ({"since": "2026-03-14T21:05", "until": "2026-03-14T21:05"}, "A"),
        ({"seat": 1}, "BA"),
        ({"player": "card 41"}, "DC"),
        ({"player": "%"}, ""),
        ({"amount_cents": "$75"}, "DC"),
        ({"amount_cents": "12.35"}, "BA"),
        ({"cards": "A♥ 8s"}, "DBA"),
        ({"kind": "house-way"}, "B"),
        ({"kind": "any"}, "B"),
        ({"kind": "payout"}, ""),
        ({"player": "4107", "cards": "Ah"}, ""),
        ({"seat": 4, "cards": "10d", "dealer": "d1"}, "D"),
    ]:
        assert found(query) == expected, query


def test_a_corrected_round_is_found_by_each_version_and_shown_as_it_stands(cast, client_of):
    book(a_record(id="other", at="2026-03-14T20:00:00-07:00"), a_record())
    correct("R1", hands=[{"seat": 2, "wager": 40, "player": "Ann Lee", **LOSER}])
    correct("R1", hands=[{"seat": 3, "wager": 100, "player": "Card 4107", **WINNER}])
    client = client_of(cast.pit1)

    def rows(**query):
        page = client.get(url("search"), query)
        return [(hit.round.id, hit.superseded) for hit in page.context["found"].hits]

    for now in ({"seat": 3}, {"player": "card 41"}, {"amount_cents": 100}, {"amount_cents": -95}):
        assert rows(**now) == [("R1", False)], now
    for before in ({"player": "ann"}, {"cards": "10d qh"}, {"amount_cents": 40, "seat": 2}):
        assert rows(**before) == [("R1", True)], before
    assert rows(amount_cents=13) == [("R1", True), ("other", False)]
    assert rows(kind="corrected") == [("R1", False)]
    assert rows(player="ann", amount_cents=100) == rows(player="ann", table="T1", kind="any") == []
    assert "before it was corrected $100.00 −$95.00 Corrected" in text(
        client.get(url("search"), {"player": "ann"})
    )
    correct("R1", void=True)
    assert "$100.00 $0.00 Void Corrected" in text(client.get(url("search")))


def test_a_player_behind_a_hand_or_the_bank_is_found(cast, client_of):
    book(a_record(id="other"), shared())
    client = client_of(cast.pit1)

    def said(**query):
        return text(client.get(url("search"), query))

    for query in ({"player": "bo"}, {"amount_cents": 29}, {"player": "bo", "cards": "Ah"}):
        assert "Behind seat 7, Bo: $30, net +$29.00" in said(**query), query
    assert "Backing seat 1, Cy: $70, net −$25.00" in said(player="cy", seat=1, amount_cents=70)
    assert "For the dealer at seat 7: $5" in said(amount_cents=5)
    assert "Seat 7: $50" in said(amount_cents=50)
    for of_another in ({"seat": 1}, {"cards": "Kd"}, {"amount_cents": 50}, {"amount_cents": 5}):
        assert "No round matches" in said(player="bo", **of_another), of_another


def test_a_round_id_goes_straight_to_its_replay(cast, client_of):
    book(a_record())
    client = client_of(cast.pit1)
    assert client.get(url("search"), {"round": "r1"}).url == url("round", "R1")
    assert "No round has this id" in text(client.get(url("search"), {"round": "R2"}))


@pytest.mark.parametrize("stretch", [4, 1000])
def test_stretches_and_pages_give_every_match_once_even_at_equal_times(db, monkeypatch, stretch):
    monkeypatch.setattr(search, "STRETCH", stretch)
    rounds = [
        a_record(
            id=f"R{n:02d}",
            at=f"2026-03-14T21:{n // 3:02d}:00-07:00",
            hands=[{"seat": 1 if n % 4 else 2, "wager": 5, **WINNER}],
        )
        for n in range(40)
    ]
    book(*rounds)
    answers = [search.find(search.SearchQuery(seat=1))]
    while mark := answers[-1].stopped_at:
        answers.append(search.find(search.SearchQuery(seat=1), mark))
    ids = [hit.round.id for answer in answers for hit in answer.hits]
    assert ids == [f"R{n:02d}" for n in reversed(range(40)) if n % 4]
    assert 0 < max(len(answer.hits) for answer in answers) <= min(PAGE_SIZE, stretch + 2)
