"""The bank's way round the table, the dragon hand, and steps out of turn."""

import pytest

from paigow import catalog
from paigow.errors import BadInput
from paigow.felt import banking, dealing
from tables.live import play
from tables.models import Round, Step, Table
from tests.refusals import refused
from tests.support import BANK, LOSER, PUSHER, step


class Game:
    def __init__(self, dealer, game="standard", seats=(1, 3, 6), **settings):
        self.dealer = dealer
        play.create_table("T1", catalog.game(game, settings), depth="bank")
        for seat in seats:
            self("seat", seat=seat, wager=10 * seat)

    def __call__(self, kind, **said):
        return step(self.dealer, kind, **said)

    @property
    def felt(self):
        return play.felt_of(Table.objects.get())

    @property
    def offered(self):
        return banking.offered_seat(self.felt)

    def finish(self):
        """Plays the round out, every hand a push, and returns who banked."""
        if self.felt.stage == "bets":
            self("dice", dice=[9])
        felt = self("cards", **BANK)
        for hand in felt.live:
            if hand.seat == 0 or hand.dragon_of:
                self("cards", seat=hand.seat, **(LOSER if hand.seat else PUSHER))
            else:
                self("declare", seat=hand.seat, outcome="push")
        self("settle")
        self("pay")
        return felt.bank_seat

    def everyone_takes(self, rounds):
        bankers = []
        for _ in range(rounds):
            if self.offered:
                self("bank", seat=self.offered, answer="take")
            bankers.append(self.finish())
        return bankers

    def refuses(self, reason, kind, **said):
        steps = Step.objects.count()
        with pytest.raises(BadInput, match=reason):
            self(kind, **said)
        assert Step.objects.count() == steps


@pytest.mark.parametrize(
    ("game", "settings", "bankers"),
    [
        ("standard", {}, [0, 6, 0, 3, 0, 1, 0, 6]),
        ("standard", {"offer": "clockwise"}, [0, 1, 0, 3, 0, 6, 0, 1]),
        ("standard", {"rotation": "circuit"}, [0, 6, 3, 1, 0, 6]),
        ("standard", {"rotation": "two-rounds"}, [0, 6, 6, 3, 3, 1, 1, 0, 6]),
        ("standard", {"banking": "house"}, [0, 0, 0]),
        ("cardroom", {}, [1, 1, 3, 3, 6, 6, 1, 1]),
    ],
)
def test_each_pattern_and_direction(cast, game, settings, bankers):
    assert Game(cast.d1, game, **settings).everyone_takes(len(bankers)) == bankers


@pytest.fixture
def game(cast):
    """The house has banked once, and seat 6 is on offer."""
    game = Game(cast.d1)
    game.finish()
    return game


def test_the_dice_pass_for_everyone_and_each_answer_is_recorded(game):
    game("bank", seat=6, answer="short")
    assert game.finish() == 0
    offers = [o for o in Round.objects.get(pk="T1-0002").record["offers"] if "of" not in o]
    assert [(o["seat"], o["answer"], o.get("implied", False)) for o in offers] == [
        (6, "short", False),
        (3, "pass", True),
        (1, "pass", True),
    ]
    assert offers[0]["note"] == "cannot cover $100.00"
    assert game.offered == 6


def test_a_turn_follows_its_player_to_a_new_seat(game):
    game.everyone_takes(2)
    game("move", seat=6, to=4)  # has had a turn, and is now next in line
    game("move", seat=1, to=6)  # has had none, and is now behind the offer
    assert game.everyone_takes(4) == [3, 0, 6, 0]


def test_the_offer_survives_a_handover_and_a_void(game, cast):
    game("bank", seat=6, answer="pass")
    game.dealer = cast.d2
    game("handover")
    game("bank", seat=3, answer="co-bank")
    game("dice", dice=[9])
    felt = game("irregularity", reason="wrong-first-pile")
    assert (felt.round_id, felt.banker.seat, felt.banker.co_bank) == ("T1-0003", 3, True)
    assert game.everyone_takes(3) == [3, 0, 1]


def test_the_offer_moves_on_when_the_banker_leaves(game):
    game("bank", seat=6, answer="take")
    game("leave", seat=6)
    assert game.offered == 3


def test_a_newcomer_is_told_why_they_may_not_bank(game):
    game("leave", seat=6)
    game("seat", seat=6, wager=60)
    assert game.offered == 3
    game.refuses("no wager in the last house-banked round", "bank", seat=6, answer="take")


def test_the_house_plays_at_most_the_banker_s_last_wager(game):
    game("wager", seat=6, wager=500)
    assert game("bank", seat=6, answer="take").banker.house_wager_cents == 60_00
    game.refuses(r"at most the banker's last wager, \$60.00", "wager", seat=0, wager=61)
    assert game("wager", seat=0, wager=20).banker.house_wager_cents == 20_00


def test_the_bank_must_be_covered(game):
    game.refuses(r"\$99.00 does not cover \$100.00", "bank", seat=6, answer="take", stake=99)
    game("bank", seat=6, answer="take", stake=100)
    game.refuses("too few chips", "wager", seat=1, wager=11)


def test_steps_out_of_turn_are_refused_with_their_reason(game):
    game.refuses("seat 6's turn", "bank", seat=3, answer="take")
    game.refuses("Roll the dice first", "cards", **BANK)
    game("bank", seat=6, answer="take")
    game.refuses("Seat 6 already holds the bank", "bank", seat=3, answer="take")
    game.refuses("holds the bank", "wager", seat=6, wager=10)
    game("dice", dice=[9])
    game.refuses("closed the bets", "wager", seat=1, wager=100)
    game.refuses("banker may not take the dragon", "dragon", seat=6, answer="take")
    game.refuses("the bank's cards before settling", "settle")
    game.refuses("Settle the round first", "pay")


def test_a_cardroom_needs_a_banker_and_gives_nobody_three_rounds(cast):
    game = Game(cast.d1, "cardroom", seats=(1, 2))
    game.refuses("a player must take the bank", "dice", dice=[9])
    game.everyone_takes(2)
    game("bank", seat=2, answer="pass")
    assert game.offered == 2
    game.refuses("two rounds running", "bank", seat=1, answer="take")
    game.refuses("does not co-bank", "bank", seat=2, answer="co-bank")


def test_a_game_with_no_player_bank_says_so(cast):
    Game(cast.d1, "face-up").refuses("no player bank", "bank", seat=6, answer="take")


def test_the_dragon_is_offered_from_after_its_last_taker(game):
    felt = game("dice", dice=[9])
    assert (dealing.dragon_seat(felt), dealing.dragon_queue(felt)) == (5, [6, 3, 1])
    game("dragon", seat=6, answer="pass")
    game.refuses(r"\$5.00 to \$30.00", "dragon", seat=3, answer="take", wager=31)
    game("dragon", seat=3, answer="take", wager=20)
    game.finish()
    round = Round.objects.get(pk="T1-0002")
    assert round.played_hands.get(seat=5).audited_rule
    assert dealing.dragon_queue(game("dice", dice=[9])) == [1, 6, 3]


def test_one_player_on_two_seats_has_one_turn_and_no_bet_against_themself(cast):
    game = Game(cast.d1, seats=(1, 5))
    game.refuses("not next to", "seat", seat=3, second_of=5)
    game("seat", seat=6, second_of=5, wager=25)
    game.refuses("may play 2 seats", "seat", seat=4, second_of=5)
    assert game.everyone_takes(4) == [0, 6, 0, 1]
    assert Round.objects.get(pk="T1-0001").record["hands"][2]["second_of"] == 5
    assert [hand["seat"] for hand in Round.objects.get(pk="T1-0002").record["hands"]] == [0, 1]


def test_only_the_table_s_dealer_takes_steps(game, cast):
    with refused("other-dealer-has-table", "d1"):
        step(cast.d2, "dice", dice=[9])
