"""Patterns: what a pay line or a push trigger asks of a pile of cards."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import Annotated, Final, Literal, NamedTuple, Self, TypeAlias

from pydantic import Field, StrictBool, StrictInt, model_validator

from paigow.cards import ACE, JOKER, RANK, SUIT, Card, Cards
from paigow.documents import Document
from paigow.errors import BadInput
from paigow.holdings import Holding, Rank, Ranks, holdings
from paigow.ranks import Category, category_of
from paigow.setting import Setter

Colour: TypeAlias = Literal["red", "black"]
_SUITS: Final[dict[Colour, tuple[int, int]]] = {"red": (1, 2), "black": (0, 3)}


class Reading(NamedTuple):
    """What a pattern needs to know besides the cards."""

    setter: Setter  # the game's house way
    wild: bool = False  # the joker is any card, and not a bug


class Pattern(Document):
    """All that is given must be true of the pile."""

    holds: Holding | None = None
    top: Rank | None = None  # the pile's highest card
    joker: StrictBool | None = None  # whether the pile has the joker
    plus: Ranks | None = None  # natural cards held beside the five that make the holding
    suited: StrictBool = False  # the `plus` cards share a suit; without `plus`, the whole pile does
    with_pair: StrictBool = False  # the two cards beside the five that make the holding are a pair
    low_top: Rank | None = None  # the house way's low hand is no pair, and this is its top card
    of_one_colour: Annotated[StrictInt, Field(ge=1, le=7)] | None = None  # at least so many cards
    colour: Colour | None = None  # which colour those are; without it, either

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        beside = "plus" if self.plus else "with_pair" if self.with_pair else None
        faults = {
            "holds: is missing": not self.holds and (beside or not self.to_json()),
            f"{beside}: {self.holds} leaves no cards over": (
                beside and self.holds in ("seven-card-straight-flush", "three-pairs", "pai-gow")
            ),
            "with_pair: give either that or plus": self.plus and self.with_pair,
            "of_one_colour: is missing, and a colour is given": (
                self.colour and not self.of_one_colour
            ),
        }
        for message, at_fault in faults.items():
            if at_fault:
                raise BadInput("bad-pattern", message)
        return self

    def matches(
        self, cards: Sequence[Card], reading: Reading, held: set[Holding] | None = None
    ) -> bool:
        """Pass `held`, the pile's `holdings`, to save working them out for each pattern."""
        pile, wild = tuple(cards), reading.wild
        if not pile or (self.holds and self.holds not in (held or _holdings(pile, wild))):
            return False
        if self.joker is not None and self.joker != (JOKER in pile):
            return False
        if self.top is not None and self.top != (ACE if JOKER in pile else RANK[max(pile)]):
            return False
        if self.of_one_colour and self._most_of_one_colour(pile, wild) < self.of_one_colour:
            return False
        if self.with_pair and self.holds not in _beside_a_pair(pile, wild):
            return False
        if self.low_top and self.low_top != _low_top(pile, reading.setter):
            return False
        if self.plus:
            return self._has_plus(pile, self.plus, wild)
        return not self.suited or _one_suit([card for card in pile if card != JOKER])

    def _most_of_one_colour(self, cards: Cards, wild: bool) -> int:
        """A bug has no colour, and a wild joker has either."""
        colours = [_SUITS[self.colour]] if self.colour else _SUITS.values()
        most = max(sum(SUIT[card] in suits for card in cards) for suits in colours)
        return most + (wild and JOKER in cards)

    def _has_plus(self, cards: Cards, plus: tuple[int, ...], wild: bool) -> bool:
        for extra in combinations(sorted(cards, reverse=True), len(plus)):
            if JOKER in extra or tuple(RANK[card] for card in extra) != plus:
                continue
            rest = _without(cards, extra)
            if (
                len(rest) >= 5
                and self.holds in holdings(rest, wild)
                and (not self.suited or _one_suit(extra))
            ):
                return True
        return False


# A round asks about each pile for every line of every bet, and again for envy.
_holdings = lru_cache(maxsize=32)(holdings)


@lru_cache(maxsize=32)
def _beside_a_pair(cards: Cards, wild: bool) -> set[Holding]:
    """What the other five cards can hold once a pair is set aside."""
    found: set[Holding] = set()
    for a, b in combinations(cards, 2) if len(cards) == 7 else ():
        if RANK[a] == RANK[b] or (wild and JOKER in (a, b)):
            found |= holdings(_without(cards, (a, b)), wild)
    return found


def _low_top(cards: Cards, setter: Setter) -> int | None:
    if len(cards) != setter.way.cards:  # a misdeal, in a round that was voided
        return None
    low = setter.set(cards).low
    is_pair = category_of(setter.ranking.low(low)) == Category.PAIR
    return None if is_pair else RANK[max(low)]


def _without(cards: Cards, some: Cards) -> list[Card]:
    rest = list(cards)
    for card in some:
        rest.remove(card)
    return rest


def _one_suit(cards: Sequence[Card]) -> bool:
    return len({SUIT[card] for card in cards}) == 1
