"""What a camera read, and how that differs from what the dealer entered."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Final, Literal, TypeAlias

from pydantic import AwareDatetime, Field, StringConstraints

from paigow.cards import Cards
from paigow.documents import CardList, Document, Slug
from paigow.houseway import low_size
from paigow.piles import Pile, Position
from paigow.rules import RuleSet

CameraKind: TypeAlias = Literal["hand", "mounted", "fixed", "drawn"]

MAX_READINGS: Final = 30  # in one round


class Picture(Document):
    """The picture itself is a file that is kept only for a time. Its hash is kept for ever."""

    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
    camera: CameraKind
    at: AwareDatetime


class SureCards(Document):
    """The cards at one position that the camera was sure of. The dealer was asked for the rest."""

    seat: Position
    low: CardList = ()
    high: CardList = ()

    @property
    def held(self) -> Cards:
        return self.low + self.high


class Reading(Document):
    """One picture, as the server read it."""

    id: Slug
    picture: Picture
    hands: Annotated[tuple[SureCards, ...], Field(max_length=8)] = ()


class ReadPile(SureCards):
    """In a round's record. `changed` are those that the dealer did not enter where they lay."""

    changed: CardList = ()


def read_piles(
    readings: Iterable[Reading], piles: Iterable[Pile], rules: RuleSet
) -> tuple[ReadPile, ...]:
    """Each position's last reading, beside its cards as they were entered."""
    last: dict[int, SureCards] = {}
    for sure in (hand for reading in readings for hand in reading.hands):
        earlier = last.setdefault(sure.seat, sure)
        # A poorer picture of the same hand takes nothing back.
        if _not_in(sure, earlier.low, earlier.high):
            last[sure.seat] = sure
    return tuple(
        ReadPile.model_construct(
            **dict(last[pile.seat]), changed=_changed(last[pile.seat], pile, rules)
        )
        for pile in piles
        if pile.seat in last
    )


def as_read(sure: SureCards, pile: Pile, rules: RuleSet) -> tuple[Cards, Cards]:
    """The low and high hands, had the dealer entered only the cards that were asked for."""
    low, high = (without(cards, sure.held) for cards in _as_entered(pile, rules))
    # Cards that are asked for come last in their hand.
    low += high[: max(low_size(rules.cards) - len(sure.low) - len(low), 0)]
    asked_low = _last(low, low_size(rules.cards) - len(sure.low))
    rest = without(without(pile.held, sure.held), asked_low)
    return sure.low + asked_low, sure.high + _last(rest, rules.cards - len(sure.held + asked_low))


def without(cards: Cards, taken: Cards) -> Cards:
    """A shoe of several decks can deal a card twice, so each of `taken` removes only one."""
    return tuple((Counter(cards) - Counter(taken)).elements())


def _changed(sure: SureCards, pile: Pile, rules: RuleSet) -> Cards:
    return _not_in(sure, *_as_entered(pile, rules)) if pile.held else ()


def _not_in(sure: SureCards, low: Cards, high: Cards) -> Cards:
    return without(sure.low, low) + without(sure.high, high)


def _as_entered(pile: Pile, rules: RuleSet) -> tuple[Cards, Cards]:
    if pile.cards:
        way = rules.setter.set(pile.cards)
        return way.low, way.high
    return pile.low or (), pile.high or ()


def _last(cards: Cards, count: int) -> Cards:
    return cards[-count:] if count > 0 else ()
