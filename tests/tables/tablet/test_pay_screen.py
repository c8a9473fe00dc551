"""The tablet's screen says which chips move now."""

import re

import pytest
from django.utils.html import strip_tags

from paigow import catalog
from tables.live import play
from tables.models import Round
from tests.support import BANK, LOSER, PIN, PUSHER, step

TABLE = "/tablet/tables/T1/"
QUADS = {"low": "Jh Ts", "high": "6s 6h 6c 6d 3s"}  # pushes


@pytest.fixture
def dealt(client, cast):
    """Seats 1 and 2 each have $25 and these side bets, and the dice are rolled."""

    def set_up(game, side):
        play.create_table("T1", catalog.game(game), depth="bank")
        client.post(f"{TABLE}sign-in/", {"username": "d1", "pin": PIN})

        def take(kind, **said):
            return step(cast.d1, kind, **said)

        for seat in (1, 2):
            take("seat", seat=seat, wager=25, side=side)
        take("dice", dice=[9])
        return take

    return set_up


@pytest.fixture
def reads(client):
    """The words of the element on the screen that starts with this markup."""

    def read(start, end="</p>"):
        found = re.search(f"{start}[^>]*>(.*?){end}", client.get(f"{TABLE}poll/").text, re.DOTALL)
        return found and " ".join(strip_tags(found[1]).split())

    return read


def stop(seat):
    return f'id="stop-{seat}".*?class="net"'


@pytest.mark.parametrize(
    ("cards", "moves"), [(PUSHER, "Even—"), (LOSER, "Take$25"), (QUADS, "Pay$75")]
)
def test_the_progressive_dollar_is_taken_once(dealt, reads, cards, moves):
    take = dealt("progressive", {"progressive": 1})
    take("undo")
    assert reads('id="to-take"', "</small>").endswith("first: Progressive at seats 1, 2.")
    take("dice", dice=[9])
    take("cards", **BANK)
    take("cards", seat=1, **cards)
    take("declare", seat=2, outcome="push")
    take("settle")
    assert reads(stop(1)) == moves


def test_a_void_gives_the_progressive_dollar_back(dealt, reads, cast):
    take = dealt("progressive", {"progressive": 1})
    take("irregularity", reason="exposed-card", seat=1, approver=cast.pit1)
    take("cards", **BANK)
    take("declare", seat=2, outcome="push")
    take("settle")
    assert reads(stop(1)) == "Pay$1"
    take("pay")
    take("dice", dice=[9])
    take("irregularity", reason="bad-stub")
    assert reads("callout notice") == (
        "Round T1-0002 is void (bad stub). Return every bet. "
        "If it is in the tray, give back Progressive at seats 1, 2."
    )


def test_a_void_round_keeps_a_three_card_bet_that_was_paid(dealt, reads, cast):
    take = dealt("mania", {"mania-3": 5, "mania-7": 5})
    take("first-three", seat=1, cards="8s 8h 8c")
    take("irregularity", reason="bad-stub", approver=cast.pit1)
    round = Round.objects.get()
    assert [hand["side"]["mania-3"] for hand in round.result["hands"]] == ["150.00", "0.00"]
    assert (round.house_cents, round.findings.get().kind) == (-150_00, "void")
    assert reads("callout notice") == (
        "Round T1-0001 is void (bad stub). Mania 3 at seat 1 stays as settled. "
        "Return every other bet."
    )


def test_a_void_hand_keeps_a_three_card_bet_that_was_paid(dealt, reads, cast):
    take = dealt("mania", {"mania-3": 5})
    take("first-three", seat=1, cards="8s 8h 8c")
    take("first-three", seat=2, cards="Jh 6s 3s")
    take("irregularity", reason="exposed-card", seat=1, approver=cast.pit1)
    take("cards", **BANK)
    take("declare", seat=2, outcome="push")
    take("settle")
    assert reads(stop(1)) == "Even—"
    take("pay")
    round = Round.objects.get()
    assert (round.house_cents, round.findings.get().kind) == (-145_00, "void")


def test_before_settle_the_screen_names_the_bets_that_will_lose_unseen(dealt, reads):
    take = dealt("progressive", {"fortune": 5, "progressive": 1})
    take("cards", **BANK)
    assert "Fortune and Progressive at seats 1, 2." in reads('id="unseen"', "</small>")
    take("cards", seat=1, **QUADS)
    take("declare", seat=2, outcome="push")
    assert "Fortune and Progressive at seat 2." in reads('id="unseen"', "</small>")


@pytest.mark.parametrize("bank", [BANK, {"low": "Kd 9c", "high": "7s 7h 5s 3d 2c"}])
def test_a_bet_that_the_bank_s_cards_decide_is_not_said_to_lose_unseen(dealt, reads, bank):
    dealt("face-up", {"ace-high": 5})("cards", **bank)
    assert reads('id="unseen"', "</small>") is None


def test_a_relieved_tablet_shows_no_order_to_pay(dealt, client, cast):
    take = dealt("standard", {})
    take("cards", **BANK)
    for seat in (1, 2):
        take("declare", seat=seat, outcome="win")
    take("settle")
    assert "23.75" in client.get(f"{TABLE}poll/").text
    step(cast.d2, "handover")
    screen = client.get(f"{TABLE}poll/").text
    assert "23.75" not in screen
    assert "d2 has this table now" in screen
