"""Wagers behind a hand, bets for the dealer, prepaid wagers and backers, step by step."""

import pytest

from paigow import catalog
from paigow.felt import banking
from players.models import Player
from tables.live import play
from tables.models import Finding, Round, Wager
from tests.refusals import refused
from tests.support import BANK, LOSER, PUSHER, WINNER, step


@pytest.fixture
def at(cast):
    def open_table(game, **settings):
        play.create_table("T1", catalog.game(game, settings), depth="bank")
        return lambda kind, **said: step(cast.d1, kind, **said)

    return open_table


def play_out(take, hands, dice=1, **paid):
    take("dice", dice=[dice])
    take("cards", **BANK)
    for seat, cards in hands.items():
        take("cards", seat=seat, **cards)
    take("settle")
    return take("pay", **paid)


def paid():
    return {(w.seat, w.behind): w.paid_cents for w in Wager.objects.exclude(kind="side")}


def test_a_tip_comes_off_once_it_is_decided_and_other_wagers_stand(at):
    take = at("standard", backline=1, prepay=True)
    behind = [{"wager": 40, "player": "Bo"}, {"wager": 1, "tip": True}]
    take("seat", seat=1, wager=105, prepaid=True, behind=behind)
    take("seat", seat=2, wager=25, behind=[{"wager": 5, "tip": True}])
    take("wager", seat=2, wager=30)
    felt = play_out(take, {1: WINNER, 2: PUSHER})
    assert paid() == {(1, 0): 100_00, (1, 1): 38_00, (1, 2): 95, (2, 0): 0, (2, 1): 0}
    assert Round.objects.get().wagered_cents == 181_00
    assert not Finding.objects.exists()
    assert felt.seats[1].prepaid
    assert [[w.wager_cents for w in p.behind] for p in felt.seats.values()] == [[40_00], [5_00]]


def test_bets_that_the_rules_do_not_take_are_refused_as_they_are_placed(at):
    take = at("standard")
    with refused("too-many-behind", "seat 1"):
        take("seat", seat=1, wager=25, behind=[{"wager": 10}])
    with refused("no-prepay"):
        take("seat", seat=1, wager=105, prepaid=True)
    with refused("no-hand-at-seat"):
        take("seat", seat=1, behind=[{"wager": 5, "tip": True}])
    take("seat", seat=1, wager=25, behind=[{"wager": 5, "tip": True}])
    assert take("wager", seat=1, wager=0).seats[1].behind == ()


def test_a_banker_must_cover_the_wagers_behind(at):
    take = at("standard", backline=1)
    take("seat", seat=6, wager=10)
    take("seat", seat=1, wager=25, behind=[{"wager": 100}])
    play_out(take, {1: WINNER, 6: LOSER})
    with refused("bank-not-covered"):
        take("bank", seat=6, answer="take", stake=134)
    with refused("no-backers"):
        take("bank", seat=6, answer="take", stake=135, behind=[{"stake": 50}])


def test_backers_are_paid_apart_and_stand_for_a_second_round(at):
    take = at("cardroom-fortune")
    take("seat", seat=1, wager=10)
    take("seat", seat=2, wager=50, behind=[{"wager": 30}])
    take("seat", seat=7, wager=100)
    with refused("no-backers"):
        take("bank", seat=1, answer="take", behind=[{"stake": 70}])
    take("bank", seat=1, answer="take", stake=60, behind=[{"stake": 70, "player": "Cy"}])
    moved = [{"seat": 1, "behind": 1, "paid": 35}, {"seat": 2, "behind": 1, "paid": 25}]
    play_out(take, {2: WINNER, 7: LOSER}, moved=moved)
    # The banker pays 50 and 10; the backer pays 20, and takes 50 of seat 7's 100.
    assert paid() == {(1, 0): -62_00, (1, 1): 35_00, (2, 0): 49_00, (2, 1): 24_00, (7, 0): -51_00}
    found = Finding.objects.order_by("seat").values_list("seat", "about", "cost_cents")
    assert list(found) == [(1, "behind-1", 5_00), (2, "behind-1", 5_00)]
    assert take("bank", seat=1, answer="take").banker.behind[0].player == "Cy"
    assert len(take("stake", stake=80).banker.behind) == 1
    assert take("stake", stake=None).banker.behind == ()
    with refused("payment-without-bet"):
        play_out(take, {2: WINNER, 7: LOSER}, moved=[{"seat": 7, "behind": 1, "paid": 5}])


def test_standing_up_and_sitting_down_does_not_hide_a_third_round_in_the_bank(at):
    take = at("cardroom-fortune")
    take("seat", seat=2, wager=50)
    for _ in range(3):
        if banking.offered_seat(take("seat", seat=1, player="Ann")) == 2:
            take("bank", seat=2, answer="pass")
        take("bank", seat=1, answer="take")
        play_out(take, {2: WINNER})
        take("leave", seat=1)
    assert list(Finding.objects.values_list("round", "code")) == [("T1-0003", "rotation")]


def test_a_barred_player_can_neither_wager_behind_nor_back_the_bank(at):
    Player.objects.create(card="4107", folded_card="4107", name="Bo", barred=True)
    take = at("cardroom-fortune")
    with refused("player-barred"):
        take("seat", seat=1, wager=10, behind=[{"wager": 10, "player": "4107"}])
    take("seat", seat=1, wager=10)
    with refused("player-barred"):
        take("bank", seat=1, answer="take", stake=60, behind=[{"stake": 70, "player": "4107"}])
