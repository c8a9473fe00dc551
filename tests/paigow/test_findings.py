import pytest

from tests.paigow.rounds import BANK, LOSES, PUSHES, WINS, hand, pile, play

HOUSE = 0
# The bank's cards with 4-3 low, where the house way plays J-9.
MIS_SET_BANK = "4d 3c / 8s 8h Jc 9c 2h"
FOUL = "Ts Th / As Qd 6c 4s 2d"


def found(*hands, **fields):
    """Kind, seat, cost, who gained and who lost."""
    findings = play(*hands, **fields).findings
    return [(f.kind, f.seat, f.cost_cents, f.gained_by, f.lost_by) for f in findings]


def test_a_clean_round_has_none():
    assert found(hand(1, WINS, paid=95, commission_taken=5, declared="win"), hand(2, LOSES)) == []


def test_a_mis_set_is_reset_and_costed_as_if_it_had_stood():
    result = play(hand(1, PUSHES), hand(2, LOSES), bank=MIS_SET_BANK)
    assert [due.outcome for due in result.hands] == ["push", "lose"]
    [finding] = result.findings
    assert (finding.kind, finding.seat, finding.cost_cents) == ("house-way", HOUSE, 195_00)
    assert (finding.lost_by, finding.rule) == (HOUSE, "One pair: play the two best singles low.")


def test_a_mis_set_can_cost_nothing_or_an_unknown_amount():
    assert found(hand(1, WINS), bank=MIS_SET_BANK) == [("house-way", HOUSE, 0, None, None)]
    declared = hand(1, declared="lose")
    assert found(declared, bank=MIS_SET_BANK) == [("house-way", HOUSE, None, None, None)]


def test_a_setting_that_ranks_the_same_is_the_house_way():
    assert found(hand(1, LOSES), bank="Ah Kd / As Ac 8d 6s 2s") == []
    assert found(hand(1, LOSES), bank="Ac Kd / As Ah 8d 6s 2s") == []


@pytest.mark.parametrize("bound", [{"house_way": True}, {"dragon_of": 2}])
def test_a_hand_bound_to_the_house_way_is_held_to_it(bound):
    weak = hand(1, "4s 2d / Ts Th As Qd 6c", **bound)
    assert found(weak, hand(2, LOSES)) == [("house-way", 1, 95_00, HOUSE, 1)]
    assert found(hand(1, FOUL, **bound), hand(2, LOSES)) == [("house-way", 1, 0, None, None)]


def test_a_banking_player_sets_freely_unless_the_bank_is_shared():
    assert found(hand(1, WINS), bank=pile(3, MIS_SET_BANK)) == []
    shared = pile(3, MIS_SET_BANK, co_bank=True)
    assert found(hand(1, WINS), bank=shared) == [("house-way", 3, 0, None, None)]


def test_a_foul_costs_what_the_house_way_would_have_done_better():
    assert found(hand(1, FOUL)) == [("foul", 1, 195_00, HOUSE, 1)]


def test_a_foul_that_is_reset_is_still_a_foul():
    result = play(hand(1, FOUL), rules={"foul": "reset"})
    assert (result.hand(1).outcome, [f.kind for f in result.findings]) == ("win", ["foul"])
    banker = pile(3, "8s 8h / Jc 9c 4d 3c 2h")
    assert found(hand(1, LOSES), bank=banker) == [("foul", 3, 0, None, None)]


def test_a_wrong_call():
    assert found(hand(1, PUSHES, declared="lose")) == [("outcome", 1, 100_00, HOUSE, 1)]
    assert found(hand(1, LOSES, declared="win")) == [("outcome", 1, 195_00, 1, HOUSE)]
    assert found(hand(1, WINS, declared="surrender")) == []


@pytest.mark.parametrize(
    ("moved", "expected"),
    [
        ({"paid": 105}, ("payout", 1, 10_00, 1, HOUSE)),
        ({"paid": 0}, ("payout", 1, 95_00, HOUSE, 1)),
        ({"paid": 100, "commission_taken": 0}, ("commission", 1, 5_00, 1, HOUSE)),
        ({"commission_taken": 6}, ("commission", 1, 1_00, HOUSE, 1)),
        ({"fee_taken": 2}, ("fee", 1, 2_00, HOUSE, 1)),
        ({"side_paid": {"fortune": 0}}, ("payout", 1, 5_00, 1, HOUSE)),
        ({"envy_paid": 20}, ("payout", 1, 20_00, 1, HOUSE)),
    ],
)
def test_money_that_moved_wrongly(moved, expected):
    assert found(hand(1, WINS, side={"fortune": 5}, **moved), game="fortune") == [expected]


def test_a_banking_player_paid_short():
    assert found(hand(1, LOSES), bank=pile(3, BANK, paid=90)) == [("payout", 3, 5_00, HOUSE, 3)]


@pytest.mark.parametrize(
    ("seat", "expected"),
    [
        (hand(1, WINS, 1000), []),
        (hand(1, WINS, 1200), [("limit", 1, 200_00, 1, HOUSE)]),
        (hand(1, LOSES, 1200), [("limit", 1, 200_00, HOUSE, 1)]),
        (hand(1, LOSES, 4), [("limit", 1, 0, None, None)]),
        (hand(1, LOSES, side={"bonus": 110}), [("limit", 1, 10_00, HOUSE, 1)]),
        (hand(1, LOSES, side={"bonus": 4}), [("limit", 1, 0, None, None)]),
    ],
)
def test_a_bet_outside_the_limits(seat, expected):
    assert found(seat, game="bonus") == expected


@pytest.mark.parametrize(("stake", "allowed"), [(3, True), ("3.50", False), (7, False), (15, True)])
def test_three_card_side_bets_go_in_steps(stake, allowed):
    seat = hand(1, "Ks 9h 2d", side={"pyramid": stake})
    assert (found(seat, bank="Qs 8h 3d", game="three-card") == []) is allowed


def test_a_dragon_hand_is_limited_by_its_owners_wager():
    dragon = hand(2, LOSES, 30, dragon_of=1)
    assert found(hand(1, WINS, 25), dragon) == [("limit", 2, 5_00, HOUSE, 2)]


def test_a_void_is_a_finding_only_once_cards_were_seen():
    assert found(hand(1), bank=pile(0), void="misdeal") == []
    assert found(hand(1, WINS), void="misdeal") == [("void", HOUSE, 100_00, None, None)]


def test_an_irregularity_that_play_went_on_from():
    events = [{"reason": "exposed-card", "seat": 1}, {"reason": "dice", "remedy": "roll-again"}]
    assert found(hand(1, WINS), irregularities=events) == [("irregularity", 1, None, None, None)]
