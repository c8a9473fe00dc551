"""Finds five cards in a table of strengths, quickly. What the table says is up to `ranks`."""

from collections.abc import Callable, Sequence
from itertools import combinations_with_replacement
from operator import itemgetter
from typing import Any, Final, TypeAlias, cast

from paigow.cards import ACE, DECK, JOKER, RANK, SUIT, Card

# A hand's key is the sum of its cards' weights, which gives a digit for the count of each rank.
WEIGHT: Final = {rank: 6 ** (rank - 2) for rank in range(2, ACE + 1)}
JOKER_WEIGHT: Final = 6 * WEIGHT[ACE]
_PLACES: Final = [card // 4 for card in DECK]  # deuce to ace, then the joker

# Strengths by key.
Table: TypeAlias = dict[int, int]
_Tree: TypeAlias = Sequence[Sequence[Sequence[Sequence[Sequence[int]]]]]


def _rank_tree(table: Table) -> _Tree:
    """`table` as nested rows, indexed by four cards and then the place of the fifth's weight.

    The same ranks in any order lead to the same row, so there are only 3,060 rows.
    """
    weights, by_card = (*WEIGHT.values(), JOKER_WEIGHT), itemgetter(*_PLACES)
    level: dict[int, Any] = table
    for held in (4, 3, 2, 1, 0):
        find, keys = level.get, map(sum, combinations_with_replacement(weights, held))
        row = tuple if held == 4 else by_card
        level = {key: row([find(key + weight) for weight in weights]) for key in keys}
    return cast(_Tree, level[0])


def _suit_tree() -> _Tree:
    """Nested rows that lead five cards to the suits that they share, as bits."""
    suits = [15 if card == JOKER else 1 << SUIT[card] for card in DECK]
    level: dict[int, Any] = {shared: shared for shared in (0, *suits)}
    for _ in range(5):
        level = {shared: tuple(level[shared & suit] for suit in suits) for shared in level}
    return cast(_Tree, level[15])


def ranker(mixed: Table, suited: Table) -> Callable[[Sequence[Card]], int]:
    """Looks in `suited` for a hand of one suit. Python indexes much faster than it does sums."""
    by_ranks, one_suit, place = _rank_tree(mixed), _suit_tree(), _PLACES
    weight = [JOKER_WEIGHT if card == JOKER else WEIGHT[RANK[card]] for card in DECK]

    def high(cards: Sequence[Card]) -> int:
        """The strength of five different cards."""
        a, b, c, d, e = cards
        if one_suit[a][b][c][d][e]:
            return suited[weight[a] + weight[b] + weight[c] + weight[d] + weight[e]]
        return by_ranks[a][b][c][d][place[e]]

    return high
