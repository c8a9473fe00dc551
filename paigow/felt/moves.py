"""What each kind of step says. The tablet and the API send the same."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field, StrictBool, StrictInt

from paigow.documents import Amount, Bet, CardList, Document, Name, Sentence, Slug
from paigow.piles import Call, Moved, Position

Reason: TypeAlias = Literal[
    "wrong-card-count",
    "bad-stub",
    "exposed-card",
    "cocked-dice",
    "wrong-first-pile",
    "shuffler-jam",
    "other",
]


class PlacedBehind(Document):
    """A wager behind a seat's own. A `tip` is a bet for the dealer."""

    wager_cents: Bet
    player: Name | None = None
    tip: StrictBool = False
    prepaid: StrictBool = False


class Backing(Document):
    """A stake behind the banker's."""

    stake_cents: Bet
    player: Name | None = None


Backers = Annotated[tuple[Backing, ...], Field(max_length=8)]


class SetWager(Document):
    """Sets a seat's bets, which carry forward. Zero sits out. Seat 0 is the house's wager.

    The wagers behind it stand as they are, unless `behind` is given.
    """

    seat: Position
    wager_cents: Amount
    side_cents: Annotated[dict[Slug, Amount], Field(max_length=4)] = {}
    prepaid: StrictBool = False
    behind: Annotated[tuple[PlacedBehind, ...], Field(max_length=9)] | None = None


class TakeSeat(SetWager):
    """Seats a player, or names the one already there, and sets their bets."""

    wager_cents: Amount = 0
    player: Name | None = None
    second_of: Position | None = None


class Leave(Document):
    """A player leaves a seat."""

    seat: Position


class ChangeSeat(Document):
    """A player changes seats, keeping their bets and their turn at the bank."""

    seat: Position
    to: Position


class BuyIn(Document):
    """Chips sold to whoever sits at `seat`, at any stage. A marker needs `approval`.

    A `walk_up` is someone who has yet to sit there, and may be named as `player`.
    """

    seat: Position
    amount_cents: Bet
    kind: Literal["cash", "marker", "coupon"] = "cash"
    walk_up: StrictBool = False
    player: Name | None = None


class AnswerBankOffer(Document):
    """The offered seat's answer. `short` is a player who wanted the bank and cannot cover."""

    seat: Position
    answer: Literal["take", "co-bank", "pass", "short"]
    stake_cents: Bet | None = None
    behind: Backers | None = None


class Stake(Document):
    """The banker's chips: a cardroom's limited stake, or proof of cover. Null covers all.

    The backers stand as they are, unless `behind` is given.
    """

    stake_cents: Bet | None
    behind: Backers | None = None


class Dice(Document):
    """Closes the bets and the bank's offers. Three faces, one total, or none for a plain deal."""

    dice: Annotated[tuple[StrictInt, ...], Field(max_length=3)] = ()


class Dragon(Document):
    """The offered seat's answer on the dragon hand. The wager defaults to the player's own."""

    seat: Position
    answer: Literal["take", "pass"]
    wager_cents: Bet | None = None


class FirstThree(Document):
    """A seat's first three cards, for a bet that is settled on them."""

    seat: Position
    cards: CardList


class Cards(Document):
    """A hand as set, or just its `cards` to have it set the house way. No seat means the bank."""

    seat: Position | None = None
    low: CardList | None = None
    high: CardList | None = None
    cards: CardList | None = None
    house_way: StrictBool = False


class Read(Document):
    """Accepts hands that a camera read, with any cards that the dealer added or changed.

    Each is entered as by a `cards` step, the bank's first. One undo takes them all back.
    """

    reading: Slug
    hands: Annotated[tuple[Cards, ...], Field(min_length=1, max_length=8)]


class Declare(Document):
    """The outcome that the dealer calls for a seat."""

    seat: Position
    outcome: Call


class Withdraw(Document):
    """Takes back a seat's surrender, so that its hand plays. The pit is told."""

    seat: Position


class ReportIrregularity(Document):
    """Something went wrong. The house's rules give the remedy; `other` voids, and needs a note."""

    reason: Reason
    seat: Position | None = None
    note: Annotated[Sentence, Field(max_length=200)] | None = None
    cards_seen: StrictBool = False


class Settle(Document):
    """Books what is due, and answers with the result."""


class Approve(Document):
    """A pit boss approves a large payout."""


class Paid(Moved):
    seat: Position
    behind: Annotated[StrictInt, Field(ge=0, le=9)] = 0  # 1 is the first wager or backer behind it


class Pay(Document):
    """Confirms payment and opens the next round. List only the seats paid other than as shown."""

    moved: Annotated[tuple[Paid, ...], Field(max_length=80)] = ()
    hold_taxable: StrictBool = False  # taxable wins stay in the tray, for the pit to pay


class FinishOnPaper(Document):
    """The round was finished on a paper slip, for the pit to import. Opens the next round."""

    round: Slug | None = None  # the number written on the slip


class Undo(Document):
    """Takes back the last step that can be taken back. Both stay on record."""


class Handover(Document):
    """The sender takes over the table, at any point in a round."""


KINDS: dict[str, type[Document]] = {
    "seat": TakeSeat,
    "wager": SetWager,
    "leave": Leave,
    "move": ChangeSeat,
    "buy-in": BuyIn,
    "bank": AnswerBankOffer,
    "stake": Stake,
    "dice": Dice,
    "dragon": Dragon,
    "first-three": FirstThree,
    "cards": Cards,
    "read": Read,
    "declare": Declare,
    "withdraw": Withdraw,
    "irregularity": ReportIrregularity,
    "settle": Settle,
    "approve": Approve,
    "pay": Pay,
    "slip": FinishOnPaper,
    "undo": Undo,
    "handover": Handover,
}
