"""One position in a round's record: its cards, the bets on them, and what really moved."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, StrictBool, StrictInt

from paigow.cards import Cards
from paigow.documents import Amount, Bet, CardList, Document, Money, Name, Sentence, Slug

Call: TypeAlias = Literal["win", "push", "lose", "surrender"]
Position = Annotated[StrictInt, Field(ge=0, le=7)]


class Moved(Document):
    """What really changed hands at one position. Whatever is absent moved as it was due."""

    paid_cents: Money | None = None
    commission_taken_cents: Amount | None = None
    fee_taken_cents: Amount | None = None
    side_paid_cents: Annotated[dict[Slug, Money], Field(max_length=4)] = Field(default_factory=dict)
    envy_paid_cents: Amount | None = None


class Pile(Moved):
    """The cards at one position."""

    seat: Position
    low: CardList | None = None
    high: CardList | None = None
    cards: CardList | None = None
    house_way: StrictBool = False
    player: Name | None = None

    @property
    def held(self) -> Cards:
        """All of its cards, however they were set; empty if they were not entered."""
        return self.cards or (self.low or ()) + (self.high or ())


class Backer(Moved):
    """A stake behind the banker's, which has action once those before it are used up."""

    stake_cents: Bet
    player: Name | None = None


class WagerBehind(Moved):
    """A wager behind a seat's own, which shares its outcome."""

    wager_cents: Bet
    player: Name | None = None
    tip: StrictBool = False  # a bet for the dealer
    prepaid: StrictBool = False


class Bank(Pile):
    seat: Position = 0
    co_bank: StrictBool = False
    stake_cents: Bet | None = None
    behind: Annotated[tuple[Backer, ...], Field(max_length=8)] = ()

    @property
    def stakes_cents(self) -> list[int]:
        """The banker's and then each backer's. Empty if the bank covers every wager."""
        stakes = [self.stake_cents, *(backer.stake_cents for backer in self.behind)]
        return [cents for cents in stakes if cents]


class Hand(Pile):
    wager_cents: Bet
    prepaid: StrictBool = False  # the wager includes its commission
    behind: Annotated[tuple[WagerBehind, ...], Field(max_length=9)] = ()
    side_cents: Annotated[dict[Slug, Bet], Field(max_length=4)] = Field(default_factory=dict)
    declared: Call | None = None
    void: Sentence | None = None
    dragon_of: Position | None = None
    second_of: Position | None = None  # the seat whose player also played this one
    first_three: CardList | None = None
    sampled: StrictBool = False  # the server drew this seat at random to have its cards entered

    @property
    def tip(self) -> bool:
        """Only a wager behind can be a bet for the dealer."""
        return False

    @property
    def wagers(self) -> tuple["Hand | WagerBehind", ...]:
        """Its main wagers in the order that they are met: the seat's own, then those behind."""
        return (self, *self.behind)

    @property
    def wagered_cents(self) -> int:
        """All of its main wagers."""
        return self.wager_cents + sum([wager.wager_cents for wager in self.behind])


def with_moved(pile: Bank | Hand, source: Bank | Hand) -> Pile:
    """`pile`, with what `source` says moved. Both have the same bets."""

    def moved(each: Moved) -> dict[str, object]:
        return {name: getattr(each, name) for name in Moved.model_fields}

    pairs = zip(pile.behind, source.behind, strict=True)
    behind = tuple(ours.model_copy(update=moved(theirs)) for ours, theirs in pairs)
    return pile.model_copy(update=moved(source) | {"behind": behind})


def without_moved(pile: Bank | Hand) -> Pile:
    """`pile`, as if everything had moved as it was due."""
    blank = dict(Moved())
    behind = tuple(each.model_copy(update=blank) for each in pile.behind)
    return pile.model_copy(update=blank | {"behind": behind})
