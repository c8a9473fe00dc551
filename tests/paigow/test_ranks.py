from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise
from math import comb, prod

import pytest

from paigow.cards import DECK, JOKER, card_of, parse
from paigow.ranks import describe, ranking

ORDER = [
    "high card", "pair", "two pair", "trips", "straight", "flush", "full house", "quads",
    "straight flush", "five of a kind",
]  # fmt: skip
BY_SHAPE = {
    "5": "five of a kind", "41": "quads", "32": "full house", "311": "trips", "221": "two pair",
    "2111": "pair", "11111": "high card",
}  # fmt: skip


def natural_value(ranks, suited, wheel):
    """A slow ranker that shares nothing with the engine's."""
    groups = sorted(((ranks.count(rank), rank) for rank in set(ranks)), reverse=True)
    name, ties = BY_SHAPE["".join(str(n) for n, _ in groups)], [rank for _, rank in groups]
    if ties == [14, 5, 4, 3, 2]:
        name, ties = "straight", [13.5 if wheel == "second" else 5]
    elif ties == list(range(ties[0], ties[0] - 5, -1)):
        name, ties = "straight", ties[:1]
    if suited:
        name = "straight flush" if name == "straight" else "flush"
    return ORDER.index(name), *ties


def joker_value(ranks, suited, wheel, joker):
    values = []
    for rank in range(2, 15):
        for same_suit in {False, suited and rank not in ranks}:
            value = natural_value([*ranks, rank], same_suit, wheel)
            completes = ORDER[value[0]] in ("straight", "flush", "straight flush")
            if joker == "wild" or rank == 14 or completes:
                values.append(value)
    return max(values)


def every_kind_of_hand(wheel, joker):
    """An example, its value, and how many of the 2,869,685 hands are like it."""
    for size in (5, 4):
        for ranks in combinations_with_replacement(range(2, 15), size):
            ways = prod(comb(4, ranks.count(rank)) for rank in set(ranks))
            flushes = 4 if len(set(ranks)) == size else 0
            for suited, count in ((False, ways - flushes), (True, flushes)):
                cards = [card_of(rank, 0 if suited else n % 4) for n, rank in enumerate(ranks)]
                if count and size == 5:
                    yield cards, natural_value(ranks, suited, wheel), count
                elif count:
                    yield [*cards, JOKER], joker_value(ranks, suited, wheel, joker), count


@pytest.mark.parametrize("joker", ["bug", "wild"])
@pytest.mark.parametrize("wheel", ["second", "lowest"])
@pytest.mark.slow
def test_the_order_of_all_five_card_hands(wheel, joker):
    high = ranking(wheel, joker).high
    pairs, expected = set(), Counter()
    for cards, value, count in every_kind_of_hand(wheel, joker):
        pairs.add((value, high(cards)))
        expected[high(cards)] += count
    for (value, strength), (next_value, next_strength) in pairwise(sorted(pairs)):
        assert value < next_value
        assert strength < next_strength
    assert Counter(map(high, combinations(DECK, 5))) == expected


@pytest.mark.parametrize(
    ("joker", "weakest_first"),
    [
        ("bug", ["3s 2h", "Ks Qh", "Jk 2s", "As Kh", "2s 2h", "Ks Kh", "Jk As"]),
        ("wild", ["As Kh", "Jk 2s", "3s 3h", "Ks Jk", "As Ah"]),
    ],
)
def test_the_order_of_low_hands(joker, weakest_first):
    strengths = [ranking("second", joker).low(parse(low)) for low in weakest_first]
    assert strengths == sorted(set(strengths))


@pytest.mark.parametrize(
    ("cards", "words"),
    [
        ("As Ah Ad Ac Jk", "five aces"),
        ("Jk Ks Qs Js Ts", "royal flush"),
        ("As 2s 3s 4s 5s", "straight flush, A-2-3-4-5"),
        ("9s 9h 9d 9c 2s", "four nines"),
        ("6s 6h 6d As Jk", "sixes full of aces"),
        ("Jk Ks 9s 4s 2s", "flush, A high"),
        ("Jk 9s 8h 7d 6c", "straight, T high"),
        ("Js Jh 4d 4c 2s", "jacks and fours"),
        ("Qs Ks As 2h 3d", "A-K high"),
        ("Jk As", "pair of aces"),
        ("Kd 9c", "K-9"),
    ],
)
def test_a_hand_is_called_as_a_dealer_would(cards, words):
    assert describe(ranking("second", "bug").of(parse(cards))) == words
