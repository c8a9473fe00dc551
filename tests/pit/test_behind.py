"""Wagers behind a hand and backers, in the replay, a correction and a second look."""

from paigow import catalog
from paigow.record import read_record
from pit import video
from pit.changes import changes
from tests.pit.support import text, url
from tests.pit.test_corrections import adjust
from tests.support import BANK, WINNER, a_record, book


def shared(tip=5, backer=70, **behind):
    bank = {"seat": 1, "stake": 60, "behind": [{"stake": backer, "player": "Cy"}], **BANK}
    wagers = [{"wager": 30, "player": "Bo", **behind}, {"wager": tip, "tip": True}]
    hands = [{"seat": 7, "wager": 50, "behind": wagers, **WINNER}]
    return a_record(game="cardroom-fortune", bank=bank, hands=hands)


def test_the_replay_gives_each_owner_their_own_money(cast, client_of):
    book(shared(paid=25))
    page = client_of(cast.pit1).get(url("round", "R1"))
    accounts = page.context["statement"].accounts
    assert {place: each.paid_cents for place, each in accounts.items()} == {
        (1, 0): -62_00,
        (1, 1): -25_00,
        (7, 0): 49_00,
        (7, 1): 24_00,
        (7, 2): 5_00,
    }
    assert "For the dealer $5" in text(page)


def test_a_correction_keeps_what_is_behind_and_can_change_it(cast, client_of):
    book(shared(paid=0, fee_taken=0))
    client = client_of(cast.pit1)
    assert "Nothing here differs" in text(adjust(client))
    assert "Give the wager" in text(adjust(client, **{"behind-7-1-wager": ""}))
    assert "no wager of its own" in text(adjust(client, **{"behind-3-1-wager": "5"}))
    proposal = text(client.get(adjust(client, **{"behind-7-2-wager": "10"}).url))
    assert "behind 2: wager 5.00 10.00" in proposal.lower()
    assert "Seat 7, for the dealer" in proposal


def test_a_change_names_the_backer():
    [change] = changes(read_record(shared()), read_record(shared(backer=80)))
    assert change == ("Seat 1", "backer 1: stake", "70.00", "80.00")


def test_a_second_look_finds_what_differs_behind_a_seat():
    rules, recorded = catalog.game("cardroom-fortune"), read_record(shared())
    assert video.differences(recorded, recorded, rules) == []
    [found] = video.differences(recorded, read_record(shared(paid=40)), rules)
    assert (found.seat, found.about, found.cost_cents) == (7, "behind-1", 10_00)
    [found] = video.differences(recorded, read_record(shared(tip=10)), rules)
    assert (found.about, found.cost_cents) == ("behind-2", 5_00)
