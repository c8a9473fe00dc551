"""Several bettors on a hand, the players-only game, and commission as real houses take it."""

import pytest

from paigow import catalog
from paigow.record import read_record
from paigow.seat_audit import Banked, rotation
from paigow.settlement import approvals_needed, settle
from tests.paigow.rounds import BANK, LOSES, PUSHES, WINS, hand, pile, play, record
from tests.refusals import refused

QUEEN_HIGH = "Qs Td 8d 6c 4h 3d 2c"
QUADS = "5s 5h 5d 5c Kd Qc Td"
BACKLINE = {"backline": 2}


def cardroom(*hands, stake=1000, backers=(), cards=BANK, **fields):
    """Seat 7 banks, and seat 1 is compared first."""
    bank = pile(7, cards, stake=stake, behind=[{"stake": each} for each in backers])
    return play(*hands, **{"bank": bank, "game": "cardroom-fortune", "dice": [2]} | fields)


def codes(result):
    return [(finding.code, finding.seat, finding.about) for finding in result.findings]


def test_a_tip_has_no_minimum_or_fee_and_needs_no_backline():
    result = play(hand(1, WINS, behind=[{"wager": 1, "tip": True}]), rules={"fee": 1})
    [tip] = result.hand(1).behind
    assert (tip.net_cents, tip.commission_cents, tip.fee_cents) == (95, 5, 0)
    assert (result.house_cents, result.findings) == (-94_95, ())


@pytest.mark.parametrize(
    ("code", "ours", "fields"),
    [
        ("too-many-behind", {"behind": [{"wager": 5}]}, {}),
        ("too-many-behind", {"behind": [{"wager": 5}] * 3}, {"rules": BACKLINE}),
        ("no-prepay", {"prepaid": True}, {}),
        ("side-bet-not-allowed", {"behind": [{"wager": 5, "envy_paid": 5}]}, {"rules": BACKLINE}),
        ("no-backers", {}, {"bank": pile(2, BANK, behind=[{"stake": 5}])}),
        ("no-backers", {}, {"bank": pile(2, BANK, behind=[{"stake": 5}]), "game": "cardroom"}),
        ("no-such-seat", {}, {"bank": pile(7, BANK), "game": "cardroom"}),
        ("no-house-bank", {}, {"game": "cardroom-fortune"}),
    ],
)
def test_what_the_rules_do_not_turn_on_is_refused(code, ours, fields):
    with refused(code):
        play(hand(1, WINS, **ours), **fields)


def test_each_wager_behind_has_its_own_limits_and_payment():
    behind = [{"wager": 2000}, {"wager": 20, "paid": 20, "commission_taken": 0}]
    result = play(hand(1, WINS, behind=behind), rules=BACKLINE)
    assert codes(result) == [("commission", 1, "behind-2"), ("limit", 1, "behind-1")]
    assert [finding.cost_cents for finding in result.findings] == [1_00, 1000_00]


def test_a_wrong_payment_to_a_backer_is_a_finding():
    bank = pile(7, BANK, stake=40, behind=[{"stake": 500, "paid": 50}])
    [finding] = cardroom(hand(1, LOSES), bank=bank).findings
    assert (finding.code, finding.about, finding.cost_cents) == ("payout", "behind-1", 10_00)


def test_a_large_win_behind_needs_approval():
    rules = catalog.game("standard", BACKLINE | {"large_payout": 500})
    read = read_record(record(hand(1, WINS, 5, behind=[{"wager": 900}])))
    assert approvals_needed(read, settle(read, rules), rules) == ["payout"]


def test_a_foul_costs_the_wagers_behind_as_well():
    fouled = hand(1, "Ts Th / As Qd 6c 4s 2d", behind=[{"wager": 20}])
    [finding] = play(fouled, rules=BACKLINE).findings
    assert finding.cost_cents == 195_00 + 39_00


def test_a_void_returns_wagers_behind_and_their_fees():
    result = cardroom(hand(1, WINS, behind=[{"wager": 20}]), backers=[50], void="Misdeal")
    written = result.to_json()
    assert written["hands"][0]["behind"][0]["outcome"] == "void"
    assert (written["bank"]["behind"][0]["net"], written["fees"]) == ("0.00", "0.00")
    assert result.findings[0].cost_cents == 120_00


def test_stakes_meet_main_wagers_then_side_bets_then_envy():
    result = cardroom(
        hand(1, WINS, 30, behind=[{"wager": 20}], side={"fortune": 5}),
        hand(2, QUADS, 10, side={"fortune": 2}, declared="surrender"),
        stake=40,
        backers=[77],
    )
    assert [(*meeting.claim[:3], meeting.stake, meeting.cents) for meeting in result.meetings] == [
        (1, "wager", 0, 0, 30_00),
        (1, "wager", 1, 0, 10_00),
        (1, "wager", 1, 1, 10_00),
        (2, "wager", 0, 1, -10_00),
        (1, "side", 0, 1, -5_00),
        (2, "side", 0, 1, 50_00),
        (1, "envy", 0, 1, 2_00),
    ]
    assert [stake.net_cents for stake in result.bank.stakes] == [-40_00, -47_00]
    assert result.house_cents == result.fees_cents == 5_00


def test_with_no_money_left_a_wager_behind_and_a_side_bet_have_no_action():
    due = cardroom(hand(1, LOSES, behind=[{"wager": 20}], side={"fortune": 5}), stake=100).hand(1)
    assert (due.behind[0].outcome, due.behind[0].fee_cents) == ("no-action", 1_00)
    assert (due.side["fortune"].net_cents, due.side["fortune"].unmet_cents) == (0, 5_00)


def test_a_bank_with_no_stated_stake_pays_the_side_bets_too():
    result = cardroom(hand(2, QUADS, 10, side={"fortune": 2}, declared="surrender"), stake=None)
    assert (result.bank.net_cents, result.house_cents) == (-40_00, 3_00)


@pytest.mark.parametrize(("total", "first"), [(1, 7), (2, 1), (7, 6), (8, 7), (18, 3)])
def test_seven_seats_count_without_the_dealer(total, first):
    assert cardroom(hand(1, WINS), dice=[total]).first_seat == first


@pytest.mark.parametrize(("basis", "fee"), [("stake", 5_00), ("action", 2_00)])
def test_the_bank_pays_one_fee_by_its_stakes_or_by_the_total_action(basis, fee):
    tiers = [{"fee": 1}, {"over": 100, "fee": 2}, {"over": 1000, "fee": 5}]
    rules = {"bank_fee": tiers, "bank_fee_on": basis}
    result = cardroom(hand(1, PUSHES, 90, behind=[{"wager": 20}]), backers=[1], rules=rules)
    assert [stake.fee_cents for stake in result.bank.stakes] == [fee, 0]


def test_a_prepaid_wager_includes_its_commission_even_at_the_maximum():
    result = play(
        hand(1, WINS, 1050, prepaid=True), hand(2, LOSES, 105, prepaid=True), rules={"prepay": True}
    )
    assert [(due.net_cents, due.commission_cents) for due in result.hands] == [
        (1000_00, 50_00),
        (-105_00, 0),
    ]
    assert not result.findings


@pytest.mark.parametrize(("bet", "commission", "waived"), [(5, 0, 5_00), (4, 5_00, 0)])
def test_a_side_bet_waives_commission_for_its_own_wager_only(bet, commission, waived):
    rules = BACKLINE | {"commission_waived_by": {"bet": "fortune", "at_least": 5}}
    ours = hand(1, WINS, side={"fortune": bet}, behind=[{"wager": 20}])
    due = play(ours, game="fortune", rules=rules).hand(1)
    assert (due.commission_cents, due.waived_cents) == (commission, waived)
    assert due.behind[0].commission_cents == 1_00


@pytest.mark.parametrize(("banker", "net"), [(0, 0), (3, 95_00)])
def test_commission_returns_and_the_push_goes_when_a_player_banks(banker, net):
    rules = {"banking": "rotating", "player_bank_commission": 5}
    result = play(hand(1, declared="win"), bank=pile(banker, QUEEN_HIGH), game="ez", rules=rules)
    assert result.hand(1).net_cents == net


@pytest.mark.parametrize(
    ("seats", "found"),
    [((1, 2), []), ((1, 3), ["seats-apart"]), ((1, 2, 3), ["too-many-seats"])],
)
def test_one_player_holds_few_seats_and_side_by_side(seats, found):
    hands = [hand(seat, declared="push", player="Lee") for seat in seats]
    assert [finding.code for finding in play(*hands).findings] == found
    assert not play(*hands, engine=1).findings


def test_a_second_seat_counts_as_held_and_a_dragon_hand_does_not():
    own = hand(1, declared="push")
    assert codes(play(own, hand(4, declared="push", second_of=1))) == [("seats-apart", 1, "")]
    assert not play(own | {"player": "Lee"}, hand(4, WINS, dragon_of=1, player="Lee")).findings


@pytest.mark.parametrize(
    ("game", "earlier", "found"),
    [
        ("cardroom", [Banked(2)], False),
        ("cardroom", [Banked(2), Banked(2)], True),
        ("cardroom", [Banked(2), Banked(3), Banked(2)], False),
        ("cardroom", [Banked(5, "lee"), Banked(2)], True),
        ("cardroom", [Banked(2, "Kim"), Banked(2, "Kim")], False),
        ("standard", [Banked(2)], True),
        ("standard", [Banked(0), Banked(2)], False),
    ],
)
def test_banking_too_many_rounds_running_is_a_finding(game, earlier, found):
    read = read_record(record(hand(1, WINS), bank=pile(2, BANK, player="Lee"), game=game))
    assert bool(rotation(read, earlier, catalog.game(game))) == found
