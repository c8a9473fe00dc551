"""Rules that real houses publish, each written as a rule file would say it."""

import tomllib

import pytest

from paigow import catalog
from paigow.cards import RANK, parse, rank_letter
from paigow.odds import side_odds
from paigow.record import read_record
from paigow.settlement import settle
from tests.paigow.rounds import WINS, hand, record
from tests.refusals import refused

NINE_HIGH = "9s 8d 7c 5d 4h 3d 2c"
ACE_HIGH = "As Qd 9d 7c 5s 3d 2c"
SEVEN_HEARTS = "Ah Kh Qh Jh Th 9h 8h"


def game(text):
    return catalog.read({"name": "ours", "title": "Ours"} | tomllib.loads(text))


def low_of(cards, rules_text):
    """The low hand under the classic way, with these rules put before its own."""
    way = catalog.house_way("classic").to_json()
    way["rules"][:0] = tomllib.loads(rules_text)["rules"]
    rules = catalog.read({"name": "ours", "title": "Ours", "house_way": way})
    return "-".join(rank_letter(RANK[card]) for card in rules.setter.set(parse(cards)).low)


def bet(terms, *lines):
    listed = ", ".join(f'{{ name = "Line {n}", {line} }}' for n, line in enumerate(lines, 1))
    return game(f'[[side_bets]]\nname = "ours"\ntitle = "Ours"\n{terms}\nlines = [{listed}]')


def won(rules, cards, stake=5, **fields):
    read = read_record(record(hand(1, cards, side={"ours": stake}), **{"bank": NINE_HIGH} | fields))
    return settle(read, rules).hand(1).side["ours"].net_cents


KEEP_THE_FLUSH = """
[[rules]]
shape = "made-hand"
when = { holds = "flush", low_at_least = "K" }
low = ["straight"]
say = "Play the straight if it leaves a king or better low."
[[rules]]
shape = "made-hand"
low = ["flush"]
say = "Otherwise keep the flush."
"""
KEEP_THE_STRAIGHT_FLUSH = """
[[rules]]
shape = "made-hand"
when = { holds = "straight-flush", low_at_least = "J" }
low = ["made-hand"]
say = "A straight flush gives way for a jack or better."
[[rules]]
shape = "made-hand"
low = ["straight-flush"]
say = "Otherwise keep the straight flush."
"""
KEEP_THE_ROYAL = """
[[rules]]
shape = "made-hand"
low = ["royal-flush"]
say = "Keep a royal."
"""
JOKER_AS_AN_ACE = """
[[rules]]
shape = "one-pair"
when = { group1 = "A", holds = "straight", holds_top = "A", needs_joker = true, lacks = "flush" }
low = ["single1", "single2"]
say = "An ace-high straight that needs the joker plays as a pair of aces."
"""
WITH_THE_JOKER = """
[[rules]]
shape = "one-pair"
when = { joker = true }
low = ["single1", "single2"]
say = "With the joker, play the pair."
"""


@pytest.mark.parametrize(
    ("way", "cards", "low"),
    [
        (KEEP_THE_FLUSH, "Qs 8c 6c 5c 4c 3c 2s", "Q-2"),
        (KEEP_THE_FLUSH, "Ks 8c 6c 5c 4c 3c 2s", "K-8"),
        (KEEP_THE_FLUSH, "Qs 8d 6c 5c 4c 3c 2s", "Q-8"),
        (KEEP_THE_STRAIGHT_FLUSH, "9c 8c 7c 6c 5c 4d 2d", "4-2"),
        (KEEP_THE_STRAIGHT_FLUSH, "Jc Tc 9c 8c 7c 6d 2d", "J-2"),
        (KEEP_THE_ROYAL, "Ac Kc Qc Jc Tc 9c 2d", "9-2"),
        (KEEP_THE_ROYAL, "Kc Qc Jc Tc 9c 8c 2d", "K-2"),
        (JOKER_AS_AN_ACE, "Jk Ah Ks Qd Jc 7h 3s", "K-Q"),
        (JOKER_AS_AN_ACE, "Jk Ah Kh Qh 8h 4c 7d", "7-4"),
        (JOKER_AS_AN_ACE, "Jk Ah Ks Qd Jc Th 3s", "A-3"),
        (JOKER_AS_AN_ACE, "Jk Ah 2s 3d 4c 9h 8s", "9-8"),
        (WITH_THE_JOKER, "Jk Ah Ks Qd Jc 7h 3s", "K-Q"),
        (WITH_THE_JOKER, "Ad Ah Ks Qd Jc Th 3s", "A-3"),
    ],
)
def test_a_house_way_tells_made_hands_apart_and_sees_the_joker(way, cards, low):
    assert low_of(cards, way) == low


def test_a_side_bet_on_colours():
    six = bet("", "hand = { of_one_colour = 6 }, pays = 5")
    assert won(six, "Ah Kd Jh Td 6h 2d 2s") == won(six, "As Kc Js Tc 6s 2s 2d") == 25_00
    assert won(six, "Ah Kd Jh Td 6h Jk 2s") == -5_00
    red = bet("", 'hand = { of_one_colour = 6, colour = "red" }, pays = 5')
    assert won(red, "As Kc Js Tc 6s 2s 2d") == -5_00
    # Six of 26 with one of the other 27, or seven of 26; for each colour.
    assert side_odds(six)["ours"].lines[0].count == 2 * (230_230 * 27 + 657_800)


def test_a_side_bet_on_the_joker_alone():
    rules = bet("", "hand = { joker = true }, pays = 6")
    assert (won(rules, "Jk Kd Jh Td 6h 2d 4s"), won(rules, WINS)) == (30_00, -5_00)


def test_a_side_bet_that_takes_the_joker_as_wild():
    lines = (
        'hand = { holds = "five-of-a-kind" }, pays = 100',
        'hand = { holds = "three-of-a-kind" }, pays = 3',
    )
    wild, bug = bet('joker = "wild"', *lines), bet("", *lines)
    five, three, bank = "8s 8h 8d 8c Jk Kd 2s", "8s 8h Jk Kd Jc 4s 2s", ACE_HIGH
    assert [won(wild, cards, bank=bank) for cards in (five, three)] == [500_00, 15_00]
    assert [won(bug, cards, bank=bank) for cards in (five, three)] == [15_00, -5_00]


def test_fractional_odds_round_down_to_the_cent():
    rules = bet("", 'hand = { holds = "pair" }, pays = 3, to = 2')
    assert (won(rules, WINS), won(rules, WINS, "1.01")) == (7_50, 1_51)
    assert rules.bets["ours"].lines[0].terms == "3 to 2"


def test_a_player_line_and_a_bank_line_both_pay():
    rules = bet(
        "",
        'hand = { holds = "flush" }, pays = 4',
        'hand = { holds = "pair" }, pays = 1',
        'bank = { holds = "pai-gow", top = "9" }, pays = 100, group = "Bank"',
    )
    assert won(rules, "Kh Jh 8h 6h 2h Ks Qc") == 520_00
    assert won(rules, "Kh Jh 8h 6h 2h Ks Qc", bank=ACE_HIGH) == 20_00


def test_a_cap_for_one_bet_leaves_the_other_alone():
    data = catalog.game("face-up").to_json()
    data["side_bets"][0]["round_cap"] = 30_000
    ours = hand(1, SEVEN_HEARTS, side={"fortune": 5, "ace-high": 100})
    side = settle(read_record(record(ours, bank=ACE_HIGH)), catalog.read(data)).hand(1).side
    assert (side["fortune"].net_cents, side["ace-high"].net_cents) == (30_000_00, 500_00)


def test_two_progressive_bets_each_have_a_meter():
    dealers = bet(
        "min = 1\nmeter = { seed = 500, percent = 50 }",
        'bank = { holds = "pai-gow", top = "9" }, meter_percent = 100',
    ).to_json()
    rules = catalog.read(dealers | {"side_bets": ["progressive", *dealers["side_bets"]]})
    played = record(hand(1, WINS, side={"progressive": 1, "ours": 1}), bank=NINE_HIGH)
    result = settle(read_record(played | {"meter": 12_000, "meters": {"ours": 900}}), rules)
    written = result.to_json()
    assert written["hands"][0]["side"] == {"progressive": "-1.00", "ours": "899.50"}
    assert written["meters"] == {"progressive": "12000.20", "ours": "500.00"}
    assert written["meter"] == "12000.20"
    with refused("unknown-side-bet", "fortune"):
        settle(read_record(played | {"meters": {"fortune": 900}}), rules)


def test_what_is_bet_past_a_ceiling_goes_to_the_reserve():
    terms = "meter = { seed = 500, percent = 50, ceiling = 1000 }"
    rules = bet(terms, 'hand = { holds = "five-of-a-kind" }, meter_percent = 100')
    read = read_record(record(hand(1, WINS, side={"ours": 10}), meter=998))
    meter = settle(read, rules).meters["ours"]
    assert (meter.after_cents, meter.reserved_cents) == (1000_00, 3_00)


def test_a_pattern_must_ask_something():
    with refused("bad-pattern"):
        bet("", "hand = {}, pays = 1")
