"""A stock of hands whose house way and pay line are known, and the ranks that compare them."""

from collections import Counter
from itertools import combinations, permutations
from random import Random
from typing import NamedTuple

RANKS, SUITS, JOKER = "23456789TJQKA", "shdc", "Jk"

# Each is set the classic house way, low hand first, and comes with what its seven cards hold.
# None has a wheel, and the only joker is a fifth ace.
STOCK = {
    "king-high": ("Qh Td / Ks 8s 7d 4h 2s", "king-high pai gow"),
    "ace-high": ("Kd 9c / As 7h 6s 3d 2c", "ace-high pai gow"),
    "sixes": ("Jh Ts / 6s 6h 9d 4c 3s", "pair"),
    "nines": ("Kc Qh / 9s 9c 5d 3h 2c", "pair"),
    "aces": ("Kh Qd / As Ad 7c 4h 2h", "pair"),
    "two-pairs-split": ("4s 4d / Ts Tc Qs 8d 6c", "pair"),
    "two-pairs-kept": ("Ks 8d / Ts Tc 4s 4d 6c", "pair"),
    "trips": ("Ah Qs / 8s 8h 8c 4d 2d", "trips"),
    "straight": ("Kd 2h / 9h 8c 7d 6s 5c", "straight"),
    "flush": ("Ad 9s / Qc Tc 7c 5c 3c", "flush"),
    "full-house": ("7s 7d / Js Jc Jd 5h 3s", "full house"),
    "quads": ("Kh 9d / 5s 5h 5d 5c 2s", "quads"),
    "straight-flush": ("Kc 2d / Th 9h 8h 7h 6h", "straight flush"),
    "royal": ("7c 3h / Ad Kd Qd Jd Td", "royal"),
    "five-aces": ("Ah Ad / As Ac Jk 9d 4c", "five aces"),
    "jackpot": ("9s 8s / 7s 6s 5s 4s 3s", "seven-card straight flush"),
}
_SHAPES = {(1,): 0, (2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7}


class Setting(NamedTuple):
    low: tuple
    high: tuple

    @property
    def is_foul(self):
        return strength(self.low) > strength(self.high)

    def typed(self):
        return {"low": " ".join(self.low), "high": " ".join(self.high)}


class Pile(NamedTuple):
    """Seven cards, in the order dealt."""

    house_way: Setting
    holds: str

    @property
    def cards(self):
        return (*self.house_way.high, *self.house_way.low)

    def split(self, number):
        """The house way for 0, and one of the twenty other settings for any other number."""
        lows = [self.house_way.low, *list(combinations(self.cards, 2))[-2::-1]]
        low = lows[number % len(lows)]
        return Setting(low, tuple(card for card in self.cards if card not in low))


def rank(card):
    return 14 if card == JOKER else RANKS.index(card[0]) + 2


def strength(cards):
    """Orders hands of two or five cards."""
    groups = sorted(((n, r) for r, n in Counter(map(rank, cards)).items()), reverse=True)
    shape = _SHAPES.get(tuple(n for n, _ in groups if n > 1) or (1,), 9)
    if len(cards) == 5 and not shape:
        shape = {(True, True): 8, (False, True): 5, (True, False): 4}.get(_run_and_suit(cards), 0)
    return shape, tuple(r for _, r in groups)


def first_three_hold(pile):
    three = pile.cards[:3]
    kinds = len({rank(card) for card in three})
    if kinds < 3:
        return "trips" if kinds == 1 else "pair"
    names = {(True, True): "straight flush", (True, False): "straight", (False, True): "flush"}
    return names.get(_run_and_suit(three), "nothing")


def deal(name, dealt):
    """The named hand in suits that are not among the `dealt` piles, or else a plain hand."""
    used = {card for pile in dealt for card in pile.cards}
    text, holds = STOCK[name]
    for suits in permutations(SUITS):
        low, high = text.translate(str.maketrans(SUITS, "".join(suits))).split("/")
        pile = Pile(Setting(tuple(low.split()), tuple(high.split())), holds)
        if used.isdisjoint(pile.cards):
            return pile
    return _plain([r + s for r in RANKS for s in SUITS if r + s not in used])


def _plain(deck):
    """One pair and no made hand, which plays its two best singles low."""
    shuffler = Random(0)
    for _ in range(10_000):
        cards = sorted(shuffler.sample(deck, 7), key=rank, reverse=True)
        ranks = [rank(card) for card in cards]
        made = any(strength(five)[0] > 1 for five in combinations(cards, 5))
        if len(set(ranks)) == 6 and not made and not {14, 2, 3, 4, 5} <= set(ranks):
            low = tuple(card for card in cards if ranks.count(rank(card)) == 1)[:2]
            return Pile(Setting(low, tuple(card for card in cards if card not in low)), "pair")
    raise ValueError(f"no plain hand is left in {deck}")


def _run_and_suit(cards):
    """For cards of different ranks: whether they run, and whether they share a suit."""
    ranks = sorted(map(rank, cards))
    runs = ranks[-1] - ranks[0] == len(cards) - 1 or ranks == [2, 3, 14]
    return runs, len({card[1] for card in cards}) == 1
