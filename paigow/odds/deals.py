"""The deals that a side bet can tell apart, and how often each comes."""

import random
from collections import Counter
from functools import cache, lru_cache
from itertools import permutations, product
from math import comb
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paigow.cards import JOKER, RANK, Cards
from paigow.odds.kinds import Draw, Matches, can_be_counted, families, kinds, matches
from paigow.patterns import Pattern, Reading
from paigow.setting import Setter
from paigow.sidebets import SideBet

SAMPLE: Final = 200_000


class Deal(NamedTuple):
    """Stands for `ways` deals. Its two piles are examples, and may share cards."""

    hand: Cards
    bank: Cards
    ways: int


class Deals(NamedTuple):
    kinds: list[Deal]
    exact: bool = True


@lru_cache(maxsize=256)
def _deals(
    on_hand: tuple[Pattern, ...],
    on_bank: tuple[Pattern, ...],
    hand: Draw,
    bank: Draw,
    reading: Reading,
) -> Deals:
    if not (can_be_counted(on_hand) and can_be_counted(on_bank)):
        return Deals(_sampled(on_hand, on_bank, hand, bank, reading), exact=False)
    if not on_bank:
        return Deals(
            [Deal(cards, (), ways) for cards, ways in kinds(on_hand, hand, reading).values()]
        )
    if not on_hand:
        return Deals(
            [Deal((), cards, ways) for cards, ways in kinds(on_bank, bank, reading).values()]
        )
    if hand.size == 7 and all(p.holds == "pai-gow" and not p.low_top for p in on_hand + on_bank):
        return Deals(_two_pai_gows(on_hand, on_bank, hand, reading))
    return Deals(_sampled(on_hand, on_bank, hand, bank, reading), exact=False)


def deals(bet: SideBet, cards: int, decks: int, setter: Setter) -> Deals:
    """Exact, unless the bet asks two hands for more than pai gows, or mixes in colours."""
    bank = Draw(cards, decks, joker=cards == 7)
    size = {"hand": cards, "first-three": 3, "hand-and-bank": 2 * cards}[bet.judged_on]
    # Only the patterns matter, so a draft that changes what a line pays is not counted again.
    on_hand = tuple(dict.fromkeys(line.hand for line in bet.lines if line.hand))
    on_bank = tuple(dict.fromkeys(line.bank for line in bet.lines if line.bank))
    return _deals(on_hand, on_bank, bank._replace(size=size), bank, bet.reading(setter))


def _sampled(
    on_hand: tuple[Pattern, ...],
    on_bank: tuple[Pattern, ...],
    hand: Draw,
    bank: Draw,
    reading: Reading,
) -> list[Deal]:
    shoe = [*range(52)] * bank.decks + [JOKER] * bank.joker
    shuffle, own = random.Random(0), min(hand.size, bank.size)
    examples: dict[tuple[Matches, Matches], tuple[Cards, Cards]] = {}
    counts: Counter[tuple[Matches, Matches]] = Counter()
    for _ in range(SAMPLE):
        cards = tuple(shuffle.sample(shoe, own + bank.size))
        key = matches(on_hand, cards[: hand.size], reading), matches(on_bank, cards[own:], reading)
        examples.setdefault(key, (cards[:own], cards[own:]))
        counts[key] += 1
    return [Deal(*examples[key], ways) for key, ways in counts.items()]


def _two_pai_gows(
    on_hand: tuple[Pattern, ...], on_bank: tuple[Pattern, ...], draw: Draw, reading: Reading
) -> list[Deal]:
    """Counts the deals where both sides match; the others follow from each side's own counts."""
    hands, banks = kinds(on_hand, draw, reading), kinds(on_bank, draw, reading)
    plain_hand, plain_bank = (False,) * len(on_hand), (False,) * len(on_bank)
    other_side = comb(53 - 7, 7)
    ways: Counter[tuple[Matches, Matches]] = Counter()
    for (ours, our_ranks), (theirs, their_ranks) in product(
        _pai_gows(on_hand, draw, reading), _pai_gows(on_bank, draw, reading)
    ):
        sizes = int(our_ranks[0]).bit_count(), int(their_ranks[0]).bit_count()
        if sizes != (6, 6):  # there is one joker
            overlaps = np.bincount(np.bitwise_count(our_ranks[:, None] & their_ranks).ravel())
            for shared, pairs in enumerate(overlaps.tolist()):
                ways[ours, theirs] += pairs and pairs * _without_flushes(*sizes, shared)
    for ours in hands.keys() - {plain_hand}:
        ways[ours, plain_bank] = hands[ours].hands * other_side - sum(ways[ours, b] for b in banks)
    for theirs, kind in banks.items():
        ways[plain_hand, theirs] = kind.hands * other_side - sum(ways[h, theirs] for h in hands)
    return [Deal(hands[h].example, banks[b].example, count) for (h, b), count in ways.items()]


def _pai_gows(
    patterns: tuple[Pattern, ...], draw: Draw, reading: Reading
) -> list[tuple[Matches, NDArray[np.int64]]]:
    """The natural ranks, as bits, of the pai gows that match anything, a family at a time."""
    bits = np.array([1 << rank for rank in RANK[:JOKER]] + [0])
    return [
        (key, bits[family.members.examples].sum(axis=1))
        for family in families(draw, reading.wild)
        if any(key := matches(patterns, family.whole.example, reading, family.held))
    ]


@cache
def _without_flushes(ours: int, theirs: int, shared: int) -> int:
    """Ways to suit two hands of so many different ranks, some in common, with a flush in neither.

    A hand of six ranks also holds the joker, so four of a suit are its flush.
    """
    ranks: list[list[tuple[int, ...]]] = [list(permutations(range(4), 2))] * shared
    ranks += [[(suit, -1) for suit in range(4)]] * (ours - shared)
    ranks += [[(-1, suit) for suit in range(4)]] * (theirs - shared)

    def flushes(their_suit: int, we_need: int, they_need: int) -> int:
        """Ways to give us at least so many of suit 0, and them so many of `their_suit`."""
        held = Counter({(0, 0): 1})
        for choices in ranks:
            before, held = held, Counter()
            for ((a, b), count), (our, their) in product(before.items(), choices):
                held[a + (our == 0), b + (their == their_suit)] += count
        return sum(count for (a, b), count in held.items() if a >= we_need and b >= they_need)

    # Inclusion and exclusion. No hand has flushes in two suits.
    we, they = ours - 2, theirs - 2
    both = 4 * flushes(0, we, they) + 12 * flushes(1, we, they)
    return flushes(0, 0, 0) - 4 * flushes(0, we, 0) - 4 * flushes(0, 0, they) + both
