import random
import re
from itertools import combinations
from math import comb

import pytest

from paigow import catalog
from paigow.cards import DECK, JOKER, parse
from paigow.classes import classes, split
from paigow.holdings import holdings
from paigow.proof import prove
from tests.paigow.rounds import WINS, hand, play
from tests.refusals import refused


def edited(game="standard", first=(), without=None, **settings):
    """The game, with rules put before its house way's own, or with one shape's taken out."""
    way = catalog.game(game).house_way.to_json()
    way["rules"] = [*first, *(rule for rule in way["rules"] if rule["shape"] != without)]
    return catalog.game(game, {"house_way": way, **settings})


def example_in(refusal, size=7):
    return parse(re.search(rf"(?:\b\w\w\b ?){{{size}}}", str(refusal.value))[0])


@pytest.mark.parametrize(
    ("size", "decks", "joker"), [(7, 1, True), (3, 1, True), (3, 6, False), (6, 6, False)]
)
def test_the_classes_hold_every_hand_once(size, decks, joker):
    assert classes(size, decks, joker).counts.sum() == comb(52 * decks + joker, size)


def test_classes_count_holdings_as_dealing_every_hand_does():
    dealt = sorted(sorted(holdings(cards)) for cards in combinations(DECK, 3))
    counted = [sorted(holdings(cards)) for cards, n in classes(3).each() for _ in range(n)]
    assert sorted(counted) == dealt


def test_the_parts_of_a_class_add_up_to_it():
    for cards, count in random.Random(0).sample(list(classes(7).each()), 60):
        assert sum(part for _, part in split(cards, [(13, 12)])) == count


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("standard", {}),
        ("standard", {"house_way": "foxwoods", "wheel": "lowest"}),
        ("standard", {"house_way": "mgm", "joker": "wild"}),
        ("three-card", {}),
    ],
)
def test_the_built_in_ways_are_sound(game, settings):
    prove(catalog.game(game, settings))


@pytest.mark.parametrize(("game", "shape"), [("standard", "two-trips"), ("three-card", "trips")])
def test_a_gap_is_shown_with_a_hand_that_falls_in_it(game, shape):
    rules = edited(game, without=shape)
    with refused("house-way-has-gap") as refusal:
        prove(rules)
    assert "three-of-a-kind" in holdings(example_in(refusal, rules.cards))


def test_a_foul_is_shown_with_its_hand_and_its_rule():
    rule = {
        "shape": "two-pairs",
        "when": {"group1": "3", "single1": "9"},
        "low": ["group1", "group1"],
        "say": "Play the threes low.",
    }
    rules = edited(first=[rule])
    with refused("house-way-fouls", rule["say"]) as refusal:
        prove(rules)
    assert rules.setter.is_foul(*rules.setter.set(example_in(refusal))[:2])


def test_five_aces_need_a_rule_only_if_the_joker_is_a_bug():
    with refused("house-way-has-gap") as refusal:
        prove(edited(without="five-aces"))
    assert JOKER in example_in(refusal)
    # A wild joker stands only for cards that are not held.
    wild = edited(without="five-aces", joker="wild").setter
    assert not wild.is_foul(*wild.set(parse("As Ah Ad Ac Jk 9s 2h"))[:2])


def test_an_unproved_way_that_fouls_settles_nothing():
    rule = {"shape": "one-pair", "low": ["group1", "group1"], "say": "Play the pair low."}
    way = edited(first=[rule]).house_way.to_json()
    with refused("house-way-fouls"):
        play(hand(1, WINS), rules={"house_way": way})
