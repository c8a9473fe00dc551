"""A dealer takes something back or enters it again, and the round settles on what was played."""

from datetime import UTC, datetime

import pytest

from paigow import catalog
from paigow.felt import card_entry, endings, machine, moves
from paigow.felt.state import Opening, Stamp
from paigow.settlement import settle
from tables.live import play
from tables.models import Payment, Round, Step, Table
from tables.rounds import records
from tests.refusals import refused
from tests.support import BANK, WINNER, step

NINES = {"low": "Kc Qh", "high": "9s 9c 5d 3h 2c"}
# It beats NINES. The house way would keep both pairs together, and push.
SPLIT = {"low": "4s 4d", "high": "Ts Tc Ks 8d 6c"}
KEPT = {"low": "Ks 8d", "high": "Ts Tc 4s 4d 6c"}
KINGS = {"low": "Kh Kd", "high": "As Ad 7c 4h 2h"}


@pytest.fixture
def at_table(cast):
    def set_up(game="standard", depth="full", **seat):
        play.create_table("T1", catalog.game(game), depth=depth)

        def take(kind, **said):
            return step(cast.d1, kind, **said)

        take("seat", seat=1, **{"wager": 100} | seat)
        return take

    return set_up


@pytest.fixture
def take(at_table):
    take = at_table()
    take("dice", dice=[9])
    take("cards", **NINES)
    return take


def settled(take):
    """Seat 1's net, and the round's findings."""
    round = Round.objects.get(pk=take("settle").round_id)
    [hand] = [hand for hand in round.result["hands"] if hand["seat"] == 1]
    return hand["net"], list(round.findings.values_list("kind", flat=True))


def test_a_request_for_the_house_way_tapped_by_mistake_can_be_undone(take):
    take("cards", seat=1, house_way=True, **SPLIT)
    take("undo")
    take("cards", seat=1, **SPLIT)
    assert settled(take) == ("95.00", [])


def test_another_setting_after_the_house_way_was_shown_plays_and_is_flagged(take):
    take("cards", seat=1, house_way=True, **KEPT)
    take("cards", seat=1, **SPLIT)
    assert settled(take) == ("95.00", ["irregularity"])


def test_switching_the_request_off_and_on_does_not_hide_a_mis_set(take):
    take("cards", seat=1, house_way=True, **SPLIT)
    take("cards", seat=1, **SPLIT)
    take("cards", seat=1, house_way=True, **KEPT)
    assert settled(take) == ("0.00", ["house-way"])


def test_undoing_a_second_setting_brings_back_the_first(take):
    take("cards", seat=1, **SPLIT)
    take("cards", seat=1, **KEPT)
    take("undo")
    assert settled(take) == ("95.00", [])


def test_a_banking_player_s_hand_plays_as_it_was_last_entered(at_table):
    take = at_table(game="cardroom")
    take("seat", seat=2, wager=100)
    take("bank", seat=1, answer="take")
    take("dice", dice=[9])
    take("cards", **KEPT)
    take("undo")
    take("cards", **SPLIT)
    take("cards", seat=2, **NINES)
    round = Round.objects.get(pk=take("settle").round_id)
    assert round.result["bank"]["net"] == "100.00"
    assert "after the bank's hand was shown" in round.findings.get().message


def test_cards_for_a_seat_surrendered_by_mistake_play_and_the_pit_is_told(take):
    take("declare", seat=1, outcome="surrender")
    take("cards", seat=1, **KINGS)
    assert settled(take) == ("95.00", ["irregularity"])
    assert Round.objects.get().findings.get().message.startswith("Surrender withdrawn: seat 1")


@pytest.mark.parametrize(
    ("withdrawn", "expected"), [(False, ("-100.00", [])), (True, ("95.00", ["irregularity"]))]
)
def test_cards_shown_for_a_side_bet_leave_a_surrender_standing(at_table, withdrawn, expected):
    take = at_table("fortune", side={"fortune": 5})
    take("dice", dice=[9])
    take("cards", **NINES)
    take("declare", seat=1, outcome="surrender")
    take("cards", seat=1, **KINGS)
    if withdrawn:
        take("withdraw", seat=1)
        with refused("not-surrendered"):
            take("withdraw", seat=1)
    assert settled(take) == expected


@pytest.mark.parametrize(
    ("steps", "net_cents"),
    [
        ([("cards", SPLIT | {"house_way": True}), ("undo", None), ("cards", SPLIT)], 0),
        ([("declare", {"outcome": "surrender"}), ("cards", KINGS)], -100_00),
    ],
)
def test_a_round_opened_by_the_first_engine_replays_as_it_did(steps, net_cents):
    rules = catalog.game("standard")
    opening = Opening.read({"number": 1, "rules": rules.digest, "depth": "full", "draw": 0})
    felt = machine.begin("R1", opening, rules)
    dealt = [("seat", {"seat": 1, "wager": 100}), ("dice", {"dice": [9]}), ("cards", NINES)]
    played = [(kind, said | {"seat": 1} if said else {}) for kind, said in steps]
    for number, (kind, said) in enumerate(dealt + played):
        stamp = Stamp(number, datetime(2026, 3, 14, tzinfo=UTC))
        felt = machine.apply(felt, moves.KINDS[kind].read(said), stamp)
    assert settle(endings.record_of(felt), rules).hand(1).net_cents == net_cents


def test_an_ace_high_bet_pays_without_its_cards(at_table):
    take = at_table("face-up", "bank", side={"ace-high": 5})
    take("dice", dice=[9])
    assert card_entry.needs(take("cards", **BANK)) == []
    take("settle")
    assert Round.objects.get().result["hands"][0]["side"] == {"ace-high": "25.00"}


def test_a_seat_that_sits_out_takes_its_standing_side_bet_off(at_table):
    take = at_table("fortune", side={"fortune": 5})
    with refused("side-bet-not-allowed"):
        take("seat", seat=1, wager=0, side={"fortune": 10})
    place = take("seat", seat=1, wager=0, side={"fortune": 5}).seats[1]
    assert (place.wager_cents, place.side_cents) == (0, {})


def test_a_cardroom_banker_s_stake_stands_in_their_second_round_only(at_table):
    take = at_table("cardroom")
    take("seat", seat=2, wager=500)
    take("bank", seat=1, answer="take", stake=130)
    take("slip")
    assert take("bank", seat=1, answer="take").banker.stake_cents == 130_00
    assert take("stake", stake=None).banker.stake_cents is None
    take("undo")
    take("slip")
    assert take("bank", seat=2, answer="take").banker.stake_cents is None


def test_a_bet_that_could_win_more_than_the_books_hold_is_refused_at_once(at_table):
    take = at_table("fortune")
    with refused("amount-too-large", "$1,600,000,200"):
        take("wager", seat=1, wager=100, side={"fortune": 200_000})
    assert play.felt_of(Table.objects.get()).seats[1].side_cents == {}


def test_the_largest_bet_that_is_taken_can_be_paid(at_table, cast):
    take = at_table("fortune", side={"fortune": 124_000})
    take("dice", dice=[9])
    take("cards", **NINES)
    take("cards", seat=1, low="Ad Kd", high="Qd Jd Td 9d 8d")
    take("settle")
    take("pay", approver=cast.pit1)
    assert Round.objects.get().result["hands"][0]["side"] == {"fortune": "992000000.00"}
    assert Payment.objects.exists()


@pytest.mark.slow
def test_a_round_with_470_handovers_keeps_its_pay_step(at_table, cast):
    take = at_table()
    take("dice", dice=[9])
    take("cards", **BANK)
    take("cards", seat=1, **WINNER)
    for turn in range(470):
        step(cast.d1 if turn % 2 else cast.d2, "handover")
    take("settle")
    take("pay")
    kinds = [logged.kind for logged in records.full_record(Round.objects.get()).steps]
    assert (kinds[0], kinds[-2:]) == ("seat", ["settle", "pay"])
    assert Step.objects.filter(kind="handover").count() == 470


@pytest.mark.parametrize("undone", [False, True])
@pytest.mark.parametrize(("again", "found"), [("Kd Kh As", []), ("As Ad 7c", ["irregularity"])])
def test_the_pit_is_told_of_first_three_cards_that_change(at_table, undone, again, found):
    take = at_table("mania", side={"mania-3": 5})
    take("dice", dice=[9])
    take("first-three", seat=1, cards="Kh Kd As")
    if undone:
        take("undo")
    take("first-three", seat=1, cards=again)
    take("cards", **NINES)
    take("cards", seat=1, **KINGS)
    assert settled(take)[1] == found


def test_the_pit_is_told_of_first_three_cards_undone_with_their_bet(at_table):
    take = at_table("mania", side={"mania-3": 5})
    take("dice", dice=[9])
    take("first-three", seat=1, cards="Kh Kd As")
    take("undo")
    take("undo")
    take("wager", seat=1, wager=100, side={})
    take("dice", dice=[9])
    take("cards", **NINES)
    take("cards", seat=1, **KINGS)
    flags = Round.objects.get(pk=take("settle").round_id).record["irregularities"]
    assert [flag["reason"] for flag in flags] == ["bet-changed", "cards-changed"]
