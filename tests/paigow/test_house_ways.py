import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paigow import catalog
from paigow.cards import DECK, JOKER, NAMES, parse
from paigow.ranks import Ranking, describe
from paigow.setting import Setter, splits

WAYS = ["classic", "foxwoods", "mgm"]

# A hand, then the ranks played low by classic, foxwoods and mgm; one entry if all three agree.
HANDS = """
As Ah Ad Ac Jk Ks Kh   KK
As Ah Ad Ac Jk Qs Qh   AA
As Ah Ad Ac Jk Ks 2h   AA
9s 9h 9d 9c 4s 4h Kd   44
3s 3h 3d 3c Qs Qh Qd   QQ
As Ah Ad Ac Qs Qh 2d   QQ QQ AA
As Ah Ad Jk Ks Kh 2d   KK
6s 6h 6d 6c Qs 9h 2d   Q9
7s 7h 7d 7c Qs 9h 2d   77
7s 7h 7d 7c Ks 9h 2d   K9 K9 77
Ts Th Td Tc As 9h 2d   A9
Js Jh Jd Jc Ks 9h 2d   JJ
Js Jh Jd Jc As 9h 2d   A9 JJ JJ
Ks Kh Kd Kc Jk 9h 2d   A9 KK KK
As Ah Ad Ac Ks 9h 2d   AA
9s 9h 9d 4s 4h 4d As   99
Ks Kh Kd 8s 8h 3d 3c   88
5s 5h 5d Qs Qh 9d 2c   QQ
9s 9h 9d 2s 2h Ad Kc   AK 22 AK
9s 9h 9d 2s 2h Ad Qc   22
9s 9h 9d 3s 3h Ad Kc   33
Js Jh 8d 8c 3s 3h Ad   JJ
6s 6h 3d 3c Qs 9h 8d   33 33 Q9
6s 6h 3d 3c Ks 9h 8d   K9
6s 6h 3d 3c 7s 5h 4d   33 33 63
6s 6h 3s 3c As 9s 8s   A9
7s 7h 3d 3c Qs 9h 8d   33
7s 7h 3d 3c Ks 9h 8d   K9 33 33
Ts Th 6d 6c As 9h 2d   A9
Js Jh 6d 6c Ks 9h 2d   66
Js Jh 6d 6c As 9h 2d   A9 66 A9
Ks Kh 2d 2c Jk 9h 7d   A9 22 A9
Ts Th 7d 7c Ks 4h 2d   77
Ts Th 7d 7c As 4h 2d   A4
Js Jh 7d 7c As 4h 2d   77
Ks Kh Qd Qc As 4h 2d   QQ
As Ah 2d 2c Ks 9h 7d   22
Js Jh Td Tc 9s 8h 7d   TT
9s 8h 7d 6c 5s Kh 2d   K2
9s 8h 7d 6c 5s 4h 3d   98
Ks 9s 7s 4s 2s Qs 3d   K3
9s 8s 7s 6s 5s Th Jd   JT
Ks 9s 8s 7s 6h 5d 2s   K2
9s 8h 7d 6c 5s Kh Kd   KK
9s 8h 7d 6c 5s 9h 9d   99
As 2h 3d 4c 5s Jh 9d   J9
Jk 9s 8h 7d 6c Kh 2d   K2
As Kh Qd Jc Ts Th 3d   T3 AK AK
As Ks 9s 5s 2s Kh Qd   KQ AQ AQ
As Js 9s 5s 3s 2s Jh   JJ
As Ts 9s 5s 3s Th Jk   TT
Jk Ts 9s 8s 7h Th Kd   KT AK AK
Jk Ts 9s 8s 7h 6d Th   TT
Ah Ts 9s 5s 3s 2s Th   AT
As Ts 5s 4s 3s Th Jd   JT AJ AJ
Ah Ks Ts 5s 4s 3s Th   AT AK AT
As Ks 9s 5s 2s 9h 3d   93
Ks Kh Kd 9s 7h 4d 2c   97
As Ah Ad 9s 7h 4d 2c   A9
As Ah Jk 9s 7h 4d 2c   A9
8s 8h Ad Qs 7h 4d 2c   AQ
As Jk Qd 9s 7h 4d 2c   Q9
As Qh 9d 8s 7h 4d 2c   Q9
Jk Kh 9d 8s 4h 3d 2c   K9
"""
ROWS = [(" ".join(row.split()[:7]), row.split()[7:]) for row in HANDS.strip().splitlines()]


def setter(way="classic", **rules):
    return catalog.game("standard", {"house_way": way, **rules}).setter


def letters(cards):
    return "".join("A" if card == JOKER else NAMES[card][0] for card in sorted(cards, reverse=True))


@pytest.mark.parametrize(("cards", "lows"), ROWS)
def test_each_way_plays_the_written_low(cards, lows):
    played = [letters(setter(way).set(parse(cards)).low) for way in WAYS]
    assert played == (lows if len(lows) == 3 else lows * 3)


@pytest.mark.parametrize("way", WAYS)
def test_those_hands_try_every_rule(way):
    used = {setter(way).set(parse(cards)).rule for cards, _ in ROWS}
    assert used == {rule.say for rule in setter(way).way.rules}


THREE_CARDS = [
    ("7s 7s 7s", "7"), ("Ks 9h 2d", "9"), ("Js Jh 6d", "J"), ("Js Jh 7d", "7"), ("Ts Th 2d", "2"),
    ("As Ah 9d", "A"), ("As Ah Td", "T"), ("Js Jh Ad", "A"), ("2s 2s Ad", "A"),
]  # fmt: skip


@pytest.mark.parametrize(("cards", "low"), THREE_CARDS)
def test_the_three_card_way(cards, low):
    assert letters(catalog.game("three-card").setter.set(parse(cards)).low) == low


def test_those_three_card_hands_try_every_rule():
    house = catalog.game("three-card").setter
    used = {house.set(parse(cards)).rule for cards, _ in THREE_CARDS}
    assert used == {rule.say for rule in house.way.rules}


@pytest.mark.parametrize(
    ("cards", "high"),
    [
        ("9s 9h 8s 7s 6s 5s Kd", "straight flush, 9 high"),
        ("Jk As Kd Qh Jc Tc 9d", "straight, K high"),
        ("Js Jh 9s 9h 4s 3s 2s", "pair of jacks"),
    ],
)
def test_the_low_leaves_the_best_high(cards, high):
    assert describe(setter().ranking.high(setter().set(parse(cards)).high)) == high


@pytest.mark.parametrize(
    ("cards", "low", "high"),
    [
        # As a king it makes two pairs, which split.
        ("Jk Ks 9h 9d 7c 4s 2h", "pair of nines", "pair of kings"),
        # As a king it makes three pairs, and the highest goes low.
        ("Jk Ks 9h 9d 4c 4s 2h", "pair of kings", "nines and fours"),
        # As a deuce it leaves the two best cards free.
        ("Jk Ks Qh 8d 7c 3s 2h", "K-Q", "pair of eights"),
    ],
)
def test_a_wild_joker_plays_the_best_low_that_any_card_would(cards, low, high):
    house = setter(joker="wild")
    assert tuple(map(describe, house.strengths(*house.set(parse(cards))[:2]))) == (low, high)


def test_a_wild_joker_sets_as_if_every_card_were_tried():
    house, shuffle = setter("mgm", joker="wild"), random.Random(1)
    two_suits = [card for card in range(JOKER) if card % 4 < 2]
    for deck in (range(JOKER), two_suits) * 25:
        held = shuffle.sample(deck, 6)
        choices = []
        for card in set(range(JOKER)) - set(held):
            wanted = house.strengths(*house.set([card, *held])[:2])
            for natural, wild in zip(splits([card, *held]), splits([JOKER, *held]), strict=True):
                if house.strengths(*natural) == wanted and not house.is_foul(*wild):
                    choices.append(house.strengths(*wild))
        assert house.strengths(*house.set([JOKER, *held])[:2]) == max(choices)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    cards=st.lists(st.sampled_from(DECK[::-1]), min_size=7, max_size=7, unique=True),
    way=st.sampled_from(WAYS),
    wheel=st.sampled_from(["second", "lowest"]),
    joker=st.sampled_from(["bug", "wild"]),
)
def test_the_house_way_never_fouls_or_loses_a_card(cards, way, wheel, joker):
    house = setter(way, wheel=wheel, joker=joker)
    low, high, _ = house.set(cards)
    assert sorted(low + high) == sorted(cards)
    assert not house.is_foul(low, high)


@pytest.mark.parametrize("joker", ["bug", "wild"])
def test_a_setting_does_not_depend_on_the_hands_set_before(joker):
    shuffle = random.Random(2)
    # Few ranks, so that the same ones come again in other suits.
    hands = [shuffle.sample(DECK[24:], 7) for _ in range(3000)]
    one, other = (Setter(setter().way, Ranking("second", joker)) for _ in range(2))
    assert list(map(one.set, hands)) == list(map(other.set, hands[::-1]))[::-1]


@pytest.mark.parametrize(
    ("game", "low", "high", "foul"),
    [
        ("standard", "As Kh", "Ad Kc 5s 3h 2d", False),
        ("standard", "8s 8h", "8d 8c 9s 5h 2d", False),
        ("standard", "As Kh", "Ad Qc Js 9h 2d", True),
        ("standard", "2s 2h", "Ad Kc Js 9h 3d", True),
        ("standard", "2s 3h 4d", "Ad Ac Js 9h", True),
        ("three-card", "Ks", "Qh Jd", True),
        ("three-card", "Ks", "Kh 2d", False),
        ("three-card", "As", "2h 2d", False),
    ],
)
def test_fouls(game, low, high, foul):
    assert catalog.game(game).setter.is_foul(parse(low), parse(high)) is foul
