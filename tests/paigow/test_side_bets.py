import pytest

from paigow import catalog
from paigow.cards import parse
from paigow.record import read_record
from paigow.settlement import approvals_needed, settle
from tests.paigow.rounds import LOSES, WINS, hand, pile, play, record

SEVEN_STRAIGHT_FLUSH = "As 2s 3s 4s 5s 6s 7s"
FIVE_ACES = "As Ah Ad Ac Jk 9d 5h"
QUADS = "7s 7h 7d 7c Kd 9h 5d"
ROYAL = "Ad Kd Qd Jd Td 6h 3h"
# Shares no card with the four above.
BANK = "Qc Jc Tc 9c 8s 8h 2h"

GAME_OF = {
    "fortune": "fortune", "bonus": "bonus", "emperors": "emperors", "mania-7": "mania",
    "insurance": "emperors", "mania-3": "mania", "ace-high": "face-up",
    "progressive": "progressive", "pyramid": "three-card", "redgreen": "three-card",
}  # fmt: skip

# A hand, then its envy and what it pays to 1 on each of these; a dash loses.
SEVEN_CARD_BETS = ["fortune", "bonus", "emperors", "mania-7", "insurance"]
SEVEN_CARD_PAYS = """
As 2s 3s 4s 5s 6s 7s  5000 8000 8000 5000  50   -
As Ks Qs Js Ts 9s 8s  5000 8000 8000 5000 250   -
As Ks Qs Js Ts Kh Qh  1000 2000  150  150 250   -
As Jk Qs Js Ts Kh Qh  1000 2000  150  150 250   -
As Ks Qs Js Ts Kh Qd    50  150  150  150 250   -
As Ks Qs Js Jk 2h 2d    50  150 2000  150 250   -
3h 4h 5h Jk 7h 8h 9h   500 1000 1000 1000  50   -
As Ah Ad Ac Jk 9d 5h   250  400  400  500 500   -
As 2s 3s 4s 5s Kh Qh    20   50   50   50  50   -
7s 7h 7d 7c Kd 9h 5d     5   25   25   25  25   -
As Ah Jk 4s 4h 9d 8c     0    5    5    5   5   -
Ks 9s 7s 4s Jk 2h 3d     0    4    4    4   4   -
9s 9h 9d 8c 7s 6h 5d     0    3    3    3   3   -
As 2h 3d 4c Jk 9h Jd     0    2    2    2   2   -
Ks Kh Jk 9d 7c 4s 2h     0    -    -    -   -   -
Ks Kh 9s 9d 4c 4s 2h     0    -    -    -   -   -
9s 8h 7d 6c 4s 3h 2d     0    -   40   40   - 100
Ts 8h 7d 6c 4s 3h 2d     0    -    5    5   -  25
Js 8h 7d 6c 4s 3h 2d     0    -    2    2   -  15
Qs 8h 7d 6c 4s 3h 2d     0    -    -    -   -   7
Ks 8h 7d 6c 4s 3h 2d     0    -    -    -   -   5
Jk Kh Qd 8c 7s 3h 2d     0    -    -    -   -   3
"""
SEVEN_CARD_ROWS = [
    (" ".join(row.split()[:7]), *row.split()[7:]) for row in SEVEN_CARD_PAYS.strip().splitlines()
]
ACE_HIGH, JOKER_HIGH = "Ah Qd 9c 8s 5h 4d 2c", "Jk Kh Qc 8c 7s 3h 2d"
# The bet, the hand, the bank, and the net on $1.
PAYS = [
    (name, cards, "", -1 if pays == "-" else int(pays))
    for cards, _, *row in SEVEN_CARD_ROWS
    for name, pays in zip(SEVEN_CARD_BETS, row, strict=True)
] + [
    ("mania-3", "As 2s 3s", "", 40),
    ("mania-3", "As Ah Jk", "", 30),
    ("mania-3", "Qs Jk As", "", 5),
    ("mania-3", "Qs Kh Ad", "", 4),
    ("mania-3", "9s 2s Jk", "", 3),
    ("mania-3", "As Jk 9h", "", 1),
    ("mania-3", "Ks Ah 2d", "", -1),
    ("mania-3", "9s Jk 2h", "", -1),
    ("ace-high", ACE_HIGH, JOKER_HIGH, 40),
    ("ace-high", QUADS, JOKER_HIGH, 15),
    ("ace-high", JOKER_HIGH, ACE_HIGH, 40),
    ("ace-high", QUADS, ACE_HIGH, 5),
    ("ace-high", ACE_HIGH, QUADS, -1),
    ("progressive", SEVEN_STRAIGHT_FLUSH, "", 19_999),
    ("progressive", "3h 4h 5h Jk 7h 8h 9h", "", 19_999),
    ("progressive", FIVE_ACES, "", 1_999),
    ("progressive", ROYAL, "", 499),
    ("progressive", "As 2s 3s 4s 5s Kh Qh", "", 99),
    ("progressive", QUADS, "", 74),
    ("progressive", "As Ah Jk 4s 4h 9d 8c", "", 3),
    ("progressive", "Ks 9s 7s 4s Jk 2h 3d", "", -1),
    ("pyramid", "7s 7s 7s", "", 100),
    ("pyramid", "As 2s 3s", "", 30),
    ("pyramid", "7s 7s 7h", "", 20),
    ("pyramid", "Qs Kh Ad", "", 4),
    ("pyramid", "7s 7s 2s", "", 3),
    ("pyramid", "7s 7s 2h", "", 1),
    ("pyramid", "Ks Ah 2d", "", -1),
    ("redgreen", "As Ks Qs", "Js Ts Ts", 1000),
    ("redgreen", "As 2s 3s", "4s 5s 9h", 200),
    ("redgreen", "7s 7s 7h", "7d 7c 2h", 100),
    ("redgreen", "7s 7s 7s", "7s 2s 3h", 25),
    ("redgreen", "7s 7s 7s", "2s 2s 3h", 10),
    ("redgreen", "7s 7s 7s", "2s 9s 3h", 8),
    ("redgreen", "5s 6h 7d", "8s 9s 9h", 7),
    ("redgreen", "7s 7h 2d", "7d 9s Kh", 4),
    ("redgreen", "7s 7h 2d", "2s 9s 9h", -1),
]


def line_for(name, cards, bank=""):
    rules = catalog.game(GAME_OF[name])
    lines = rules.bets[name].paying_lines(rules.setter, parse(cards), parse(bank), 100, 20_000_00)
    return lines[0] if lines else None


@pytest.mark.parametrize("name", GAME_OF)
def test_each_line_pays_as_written(name):
    bet, paid_on = catalog.game(GAME_OF[name]).bets[name], set()
    for _, cards, bank, dollars in (row for row in PAYS if row[0] == name):
        line = line_for(name, cards, bank)
        assert bet.net_cents([line] if line else [], 100, 20_000_00) == dollars * 100, cards
        paid_on.add(line)
    assert paid_on == {*bet.lines, None}


def test_each_line_earns_the_written_envy():
    for cards, envy, *_ in SEVEN_CARD_ROWS:
        line = line_for("fortune", cards)
        assert (line.envy_cents if line else 0) == int(envy) * 100, cards


def test_a_side_bet_stands_on_a_foul_and_takes_a_wild_joker_as_a_bug():
    fouled = hand(1, "7s 7h 7d / Jk Kd 9h 2d", side={"fortune": 10})
    due = play(fouled, bank=BANK, game="fortune", rules={"joker": "wild"}).hand(1)
    assert (due.outcome, due.side["fortune"].net_cents) == ("lose", 30_00)


def test_a_hand_without_its_cards_loses_its_side_bets():
    result = play(hand(1, declared="win", side={"fortune": 10}), game="fortune")
    assert result.hand(1).side["fortune"].net_cents == -10_00


def test_mania_judges_only_the_first_three():
    seat = hand(1, QUADS, first_three="7s Kd 7h", side={"mania-3": 10, "mania-7": 10})
    side = play(seat, bank=BANK, game="mania").hand(1).to_json()["side"]
    assert side == {"mania-3": "10.00", "mania-7": "250.00"}


@pytest.mark.parametrize(("stake", "win"), [(6, 48_000), (7, 50_000)])
def test_the_bonus_is_capped(stake, win):
    result = play(hand(1, SEVEN_STRAIGHT_FLUSH, side={"bonus": stake}), bank=BANK, game="bonus")
    assert result.hand(1).side["bonus"].net_cents == win * 100


def test_a_round_cap_is_shared_pro_rata_to_the_cent():
    result = play(
        hand(1, "7s 7s 7s", side={"pyramid": 10}),
        hand(2, "9s 9h 9d", side={"pyramid": 25}),
        hand(3, "Ks 9h 2d", side={"pyramid": 5}),
        bank="Qs 8h 3d",
        game="three-card",
        rules={"side_cap": 1000},
    )
    assert [due.side["pyramid"].net_cents for due in result.hands] == [666_67, 333_33, -5_00]


def envy(*hands, **fields):
    result = play(*hands, **{"bank": BANK, "game": "fortune"} | fields)
    return [due.envy_cents for due in result.hands]


def test_envy_needs_a_five_dollar_bet_and_comes_from_each_other_hand():
    assert envy(
        hand(1, ROYAL, side={"fortune": 5}),
        hand(2, QUADS.replace("Kd", "Ks")),
        hand(3, declared="lose", side={"fortune": 5}),
        hand(4, declared="lose", side={"fortune": "4.99"}),
    ) == [5_00, 0, 55_00, 0]


def test_a_banking_players_hand_earns_envy_and_the_houses_does_not():
    envious = hand(1, declared="lose", side={"fortune": 5})
    assert envy(envious, bank=pile(2, ROYAL)) == [50_00]
    assert envy(envious, bank=ROYAL) == [0]
    assert envy(hand(0, ROYAL), envious, bank=pile(2, BANK)) == [0, 0]


@pytest.mark.parametrize("field", ["dragon_of", "second_of"])
def test_no_envy_for_ones_own_hand_and_none_at_all_for_a_dragon(field):
    own, other = (hand(seat, declared="lose", side={"fortune": 5}) for seat in (1, 4))
    to_other = 0 if field == "dragon_of" else 50_00
    assert envy(own, hand(2, ROYAL, **{field: 1}), other) == [0, 0, to_other]


def progressive(*cards, **fields):
    hands = [hand(seat, held, side={"progressive": 1}) for seat, held in enumerate(cards, 1)]
    result = play(*hands, bank=BANK, game="progressive", **fields)
    return [due.side["progressive"].net_cents for due in result.hands], result.meters[
        "progressive"
    ].after_cents


def test_the_meter_gains_a_fifth_of_each_bet_and_flat_prizes_leave_it_alone():
    assert progressive(ROYAL, QUADS.replace("Kd", "Ks")) == ([499_00, 74_00], 10_000_40)


def test_a_tenth_of_the_meter_is_rounded_down():
    assert progressive(FIVE_ACES, meter="12345.79") == ([1_233_59], 11_111_40)


def test_two_jackpots_are_paid_in_order_from_the_meter_as_it_stands():
    run, aces = "2d 3d 4d 5d 6d 7d 8d", FIVE_ACES
    assert progressive(run, aces, meter=50_000) == ([49_999_40, 999_00], 9_000_00)
    assert progressive(aces, run, meter=50_000) == ([4_999_04, 44_999_36], 10_000_00)


def test_a_void_leaves_the_meter_alone():
    assert progressive(FIVE_ACES, void="misdeal", meter=12_000) == ([0], 12_000_00)


@pytest.mark.parametrize(
    ("cards", "stake", "taxable"),
    [(FIVE_ACES, 5, True), (FIVE_ACES, 4, False), (ROYAL, 100, False)],
)
def test_tax_paperwork_needs_both_the_multiple_and_the_amount(cards, stake, taxable):
    result = play(hand(1, cards, side={"fortune": stake}), bank=BANK, game="fortune")
    assert result.hand(1).to_json()["tax"] is taxable


SIGNED = {"by": "pat", "at": "2026-03-14T21:05:00-07:00"}
NO_COMMISSION = {"rules": {"commission": 0}}


@pytest.mark.parametrize(
    ("round_", "needed"),
    [
        (record(hand(1, WINS, "4999.99"), **NO_COMMISSION), []),
        (record(hand(1, WINS, 5000), **NO_COMMISSION), ["payout"]),
        (record(hand(1, WINS, 6000), approvals=[SIGNED | {"of": "payout"}]), []),
        (record(hand(1, WINS, 6000), approvals=[SIGNED | {"of": "void"}]), ["payout"]),
        (record(hand(1, LOSES, 6000)), []),
        (record(hand(1, LOSES, paid=5000)), ["payout"]),
        (record(hand(1, declared="lose", wager=6000), bank=pile(2, BANK)), ["payout"]),
        (record(hand(1, FIVE_ACES, side={"bonus": 15}), bank=BANK, game="bonus"), ["payout"]),
        (record(hand(1), bank=pile(0), void="misdeal"), []),
        (record(hand(1), bank=pile(0), void="misdeal", cards_seen=True), ["void"]),
        (record(hand(1, WINS, void="exposed card")), ["void"]),
    ],
)
def test_what_needs_a_pit_boss(round_, needed):
    read = read_record(round_)
    assert approvals_needed(read, settle(read), read.resolve_rules()) == needed
