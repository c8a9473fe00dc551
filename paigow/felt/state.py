"""What is on the felt."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple, TypeAlias

from paigow import deal
from paigow.cards import Cards
from paigow.deal import HOUSE
from paigow.documents import Amount, Bet, Document
from paigow.engine import ENGINES, Engine
from paigow.errors import Conflict
from paigow.piles import Backer, Bank, Hand, Pile, WagerBehind
from paigow.readings import Reading
from paigow.record import Approval, Irregularity, Offer
from paigow.rotation import Rotation
from paigow.rules import RuleSet
from paigow.table_limits import Limits, Posted, in_force

Depth: TypeAlias = Literal["full", "sampled", "bank"]
Stage: TypeAlias = Literal["bets", "dice", "cards", "settled", "paid", "void", "slip"]


class Stamp(NamedTuple):
    """What the server knows about a step, beside what it says."""

    number: int
    at: datetime
    approved_by: str | None = None
    by: str = ""
    readings: tuple[Reading, ...] = ()  # of the round's pictures, since any that it has sealed


class Place(Document):
    """A taken seat."""

    key: str  # stays with the player from seat to seat, and is shared by their two seats
    player: str | None = None
    wager_cents: Amount = 0
    side_cents: dict[str, Bet] = {}
    prepaid: bool = False
    behind: tuple[WagerBehind, ...] = ()

    @property
    def wagered_cents(self) -> int:
        """Its own wager, and those behind it."""
        return self.wager_cents + sum(wager.wager_cents for wager in self.behind)


class Banker(Document):
    seat: int
    co_bank: bool = False
    stake_cents: Bet | None = None
    behind: tuple[Backer, ...] = ()
    house_wager_cents: Amount = 0


class Ending(Document):
    """How a round ended, where that leaves its dealer something to do."""

    round: str
    void: str | None = None  # the reason; with none, the round went to a paper slip
    # By a side bet's title, the seats where it stays settled, and where the tray holds its stake.
    settled: dict[str, tuple[int, ...]] = {}
    taken: dict[str, tuple[int, ...]] = {}
    fees_taken: bool = False  # by that round's rules, which the next may not have


class Opening(Document):
    """What a round starts from: the data of its `open` step."""

    number: int
    rules: str
    depth: Depth
    draw: int  # random, and never shown: it picks the sampled seat
    seats: dict[int, Place] = {}
    rotation: Rotation = Rotation()
    banker: Banker | None = None  # still holds the bank, after a void
    last_dragon: int = HOUSE
    engine: int = 1  # the version that says what its steps mean
    last_stake_cents: Bet | None = None  # of the cardroom's player who banked the last round
    last_backers: tuple[Backer, ...] = ()  # behind that stake
    follows: Ending | None = None
    new_rules: bool = False
    notice: str = ""  # engine 1 stored those two as a sentence
    posted: Posted | None = None  # the pit's latest decision on the table's limits
    kept_cents: dict[str, Bet] = {}  # by a place's key: the older minimum that its player keeps
    new_limits: bool = False


@dataclass(frozen=True)
class Evidence:
    """What an undo cannot take back."""

    attempts: dict[int, Pile] = field(default_factory=dict)
    # Who entered each of those, and who last called each seat.
    set_by: dict[int, str] = field(default_factory=dict)
    called_by: dict[int, str] = field(default_factory=dict)
    first_threes: dict[int, Cards] = field(default_factory=dict)  # as each was last entered
    flags: tuple[Irregularity, ...] = ()
    approvals: tuple[Approval, ...] = ()
    readings: tuple[Reading, ...] = ()
    cards_seen: bool = False
    drawn: int | None = None
    calls_at_draw: dict[int, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Felt:
    round_id: str
    opening: Opening
    rules: RuleSet
    seats: dict[int, Place]
    rotation: Rotation
    banker: Banker | None
    stage: Stage = "bets"
    offers: tuple[Offer, ...] = ()
    dice: tuple[int, ...] = ()
    # From the close of bets, the round's own bank and hands.
    bank: Bank = field(default_factory=Bank)
    hands: dict[int, Hand] = field(default_factory=dict)
    dragon_closed: bool = False
    void: str | None = None
    evidence: Evidence = field(default_factory=Evidence)
    before: "Felt | None" = None  # where an undo goes back to
    last_move: Document | None = None  # what it takes back

    @property
    def engine(self) -> Engine:
        return ENGINES[self.opening.engine]

    @property
    def limits(self) -> Limits:
        posted, kept = self.opening.posted, self.opening.kept_cents
        if not (posted and posted.limits):
            return in_force(None, self.rules)
        by_seat = {seat: kept[key] for seat, key in sorted(self.seating.items()) if key in kept}
        return in_force(posted.limits.model_copy(update={"kept_cents": by_seat}), self.rules)

    @property
    def bank_seat(self) -> int:
        return self.banker.seat if self.banker else HOUSE

    @property
    def seating(self) -> dict[int, str]:
        return {seat: place.key for seat, place in self.seats.items()}

    @property
    def bettors(self) -> dict[int, Place]:
        """The seats with a wager against this round's bank."""
        banking = self.seats[self.banker.seat].key if self.banker else None
        seats = sorted(self.seats.items())
        return {seat: place for seat, place in seats if place.wager_cents and place.key != banking}

    @property
    def first_seat(self) -> int | None:
        return deal.first_position(self.dice, self.bank_seat, self.rules) if self.dice else None

    @property
    def live(self) -> list[Hand]:
        """The hands in play, in the order of comparison."""
        order = deal.comparison_order(self.first_seat, self.rules)
        return [hand for seat in order if (hand := self.hands.get(seat)) and not hand.void]

    @property
    def is_over(self) -> bool:
        return self.stage in ("paid", "void", "slip")


_TOO_LATE: dict[Stage, str] = {
    "bets": "Roll the dice first.",
    "dice": "The bets are closed, and the dice must be rolled again.",
    "cards": "The dice have closed the bets.",
    "settled": "This round is settled: confirm its payment.",
}


def expect(felt: Felt, *stages: Stage) -> None:
    if felt.stage not in stages:
        if stages == ("settled",):
            raise Conflict("not-settled", "Settle the round first.")
        raise Conflict("wrong-stage", _TOO_LATE[felt.stage])
