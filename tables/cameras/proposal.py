"""From the cards that were seen at a position to those that are proposed. Nothing is guessed."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from paigow import cards
from paigow.documents import Json
from paigow.felt import card_entry
from paigow.felt.state import Felt
from paigow.houseway import low_size
from paigow.readings import SureCards
from vision.hands import Hand
from vision.indices import Index

Doubt: TypeAlias = Literal["unsure", "missing", "twice", "extra"]


class Row(NamedTuple):
    """A low or a high hand: its sure cards, then why each of the rest is asked for."""

    sure: cards.Cards
    asked: tuple[Doubt, ...]

    def to_json(self) -> list[Json]:
        sure: list[Json] = [{"card": cards.NAMES[card]} for card in self.sure]
        return sure + [{"card": None, "why": why} for why in self.asked]


class Proposed(NamedTuple):
    seat: int
    low: Row
    high: Row
    seen: tuple[Index, ...]

    @property
    def sure(self) -> SureCards:
        return SureCards.model_construct(seat=self.seat, low=self.low.sure, high=self.high.sure)


def wanted(felt: Felt) -> list[int]:
    """The positions whose cards a picture of the whole table may give, the bank's first."""
    playing = [hand for hand in felt.live if hand.declared != "surrender"]
    return [pile.seat for pile in (felt.bank, *playing) if not pile.held]


def propose(felt: Felt, seats: Sequence[int], seen: dict[int, Hand]) -> list[Proposed]:
    """`seen` may have other positions too: a card that lies there cannot also lie here."""
    low = low_size(felt.rules.cards)
    times_seen = Counter(i.card for hand in seen.values() for i in hand.low + hand.high)

    def row(seat: int, found: Sequence[Index], size: int) -> Row:
        asked: list[Doubt] = ["extra"] * size if len(found) > size else []
        if asked:
            return Row((), tuple(asked))
        piles = card_entry.piles(felt)
        entered = Counter(card for at, pile in piles.items() if at != seat for card in pile)
        sure: list[cards.Card] = []
        for index in found:
            [card] = cards.parse(index.card)
            if times_seen[index.card] > 1 or entered[card] >= felt.rules.decks:
                asked.append("twice")
            elif index.sure and (card != cards.JOKER or felt.rules.cards == 7):
                sure.append(card)
            else:
                asked.append("unsure")
        asked += ["missing"] * (size - len(found))
        return Row(tuple(sure), tuple(asked))

    hands = ((seat, seen.get(seat, Hand((), ()))) for seat in seats)
    return [
        Proposed(
            seat,
            row(seat, hand.low, low),
            row(seat, hand.high, felt.rules.cards - low),
            hand.low + hand.high,
        )
        for seat, hand in hands
    ]
