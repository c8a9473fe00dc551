"""A rule set: every choice that a house makes about a game.

docs/administrators/rule-files.md lists the settings.
"""

import hashlib
import json
from collections.abc import Callable
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    StrictBool,
    StrictInt,
    model_validator,
)

from paigow.cards import Cards
from paigow.documents import Amount, Bet, Document, Name, Slug, canonical
from paigow.errors import BadInput, quote
from paigow.houseway import HouseWay
from paigow.meters import MeterRule
from paigow.money import span
from paigow.patterns import Pattern, Reading
from paigow.ranks import Joker, Ranking, Wheel, ranking
from paigow.setting import Setter, setter
from paigow.sidebets import SideBet

Direction: TypeAlias = Literal["counterclockwise", "clockwise"]
Rounding: TypeAlias = Literal["cent", "up-25", "down-25"]
Remedy: TypeAlias = Literal["void-round", "void-hand", "roll-again", "play-on"]


class Tier(Document):
    over_cents: Amount = 0  # applies to amounts above this
    fee_cents: Amount


def _tiers(value: object) -> object:
    return value if isinstance(value, list | tuple) else [{"fee": value}]


Fee = Annotated[tuple[Tier, ...], BeforeValidator(_tiers), Field(min_length=1, max_length=20)]
Percentage = Annotated[
    Decimal,
    Field(ge=0, le=100, decimal_places=2),
    PlainSerializer(lambda value: format(value.normalize(), "f")),
]
_NO_FEE = (Tier.model_validate({"fee": 0}),)


class Remedies(Document):
    """What the house does about each irregularity."""

    wrong_card_count: Remedy = "void-round"
    bad_stub: Remedy = "void-round"
    exposed_card: Remedy = "void-hand"
    cocked_dice: Remedy = "roll-again"
    wrong_first_pile: Remedy = "void-round"
    shuffler_jam: Remedy = "void-round"


class Waiver(Document):
    """A hand that makes this side bet pays no commission."""

    bet: Slug
    at_least_cents: Amount = 0


class RuleSet(Document):
    """Defaults are part of the stored format: a rule set is saved and hashed without them."""

    name: Slug
    title: Name

    cards: Literal[7, 3] = 7
    decks: Annotated[StrictInt, Field(ge=1, le=8)] = 1
    seats: Annotated[StrictInt, Field(ge=1, le=7)] = 6
    dice: Literal["dice", "generator", "none"] = "dice"
    count: Direction = "counterclockwise"
    deal: Direction = "counterclockwise"
    compare: Literal["first-pile", "right-to-left"] = "first-pile"
    face_up: StrictBool = False

    house_way: HouseWay
    wheel: Wheel = "second"
    joker: Joker = "bug"
    foul: Literal["lose", "reset"] = "lose"
    copies: Literal["bank", "push"] = "bank"
    trips_pay: Annotated[StrictInt, Field(ge=1, le=100)] | None = None
    push_on: Pattern | None = None

    commission: Percentage = Decimal(5)
    rounding: Rounding = "cent"
    prepay: StrictBool = False
    commission_waived_by: Waiver | None = None
    # In a round that a player banks, this is the commission, and `push_on` does not apply.
    player_bank_commission: Percentage | None = None
    fee: Fee = _NO_FEE
    bank_fee: Fee = _NO_FEE
    bank_fee_on: Literal["stake", "action"] = "stake"
    fees_before_dice: StrictBool = False  # when they are collected; no amount changes
    min_wager_cents: Bet = 5_00
    max_wager_cents: Bet = 1_000_00

    banking: Literal["rotating", "house", "players"] = "rotating"
    rotation: Literal["alternate", "circuit", "two-rounds"] = "alternate"
    offer: Direction = "counterclockwise"
    co_bank: StrictBool = True
    dragon: Literal["up-to-own", "same-as-own", "off"] = "up-to-own"
    seats_per_player: Annotated[StrictInt, Field(ge=1, le=7)] = 2
    backline: Annotated[StrictInt, Field(ge=0, le=4)] = 0
    remedies: Remedies = Remedies()

    side_bets: Annotated[tuple[SideBet, ...], Field(max_length=4)] = ()
    side_cap_cents: Bet | None = None
    large_payout_cents: Bet = 5_000_00
    tax_multiple: Annotated[StrictInt, Field(ge=1, le=1_000_000)] = 300
    tax_amount_cents: Bet = 2_000_00

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        seven = self.cards == 7
        on_first_three = any(bet.judged_on == "first-three" for bet in self.side_bets)
        on_both = any(bet.judged_on == "hand-and-bank" for bet in self.side_bets)
        players_only, waiver = self.banking == "players", self.commission_waived_by
        faults = {
            f"house_way: {quote(self.house_way.name)} does not set {self.cards} cards": (
                self.house_way.cards != self.cards
            ),
            "decks: a seven-card game uses one deck": seven and self.decks > 1,
            "seats: one deck deals six seats at most, unless only players bank": (
                seven and self.seats > 6 and not players_only
            ),
            "joker: a three-card game has no joker": not seven and self.joker == "wild",
            "trips_pay: is for three-card games": seven and self.trips_pay is not None,
            "min_wager: is over the maximum wager": self.min_wager_cents > self.max_wager_cents,
            "commission_waived_by: names no side bet of this game": (
                waiver is not None and waiver.bet not in self.bets
            ),
            "player_bank_commission: is for a game that both the house and players bank": (
                self.player_bank_commission is not None and self.banking != "rotating"
            ),
            "side_bets: two have the same name": len(self.bets) != len(self.side_bets),
            "side_bets: first-three is for seven-card games": on_first_three and not seven,
            "side_bets: hand-and-bank is for three-card games": on_both and seven,
            "side_bets: the stakes bank them in a players-only game, so none has a meter": (
                players_only and any(bet.meter for bet in self.side_bets)
            ),
            "side_bets: the stakes meet main wagers first, so none is paid on the first three": (
                players_only and on_first_three
            ),
        }
        for message, at_fault in faults.items():
            if at_fault:
                raise BadInput("settings-disagree", message)
        return self

    @cached_property
    def digest(self) -> str:
        """The content hash that a stored round keeps."""
        return hashlib.sha256(self._spelt.encode()).hexdigest()

    @cached_property
    def _spelt(self) -> str:
        return canonical(self.to_json())

    def __reduce__(self) -> tuple[Callable[[str], "RuleSet"], tuple[str]]:
        """Another process is sent only its content, and keeps what it works out from that."""
        return _from_spelling, (self._spelt,)

    @cached_property
    def ranking(self) -> Ranking:
        return ranking(self.wheel, self.joker)

    @cached_property
    def setter(self) -> Setter:
        return setter(self.house_way, self.ranking)

    @cached_property
    def bets(self) -> dict[str, SideBet]:
        return {bet.name: bet for bet in self.side_bets}

    @cached_property
    def meters(self) -> dict[str, MeterRule]:
        return {bet.name: bet.meter for bet in self.side_bets if bet.meter}

    @property
    def positions(self) -> range:
        """Who is dealt a pile. Seven seats take all seven piles, so there is then no position 0."""
        return range(self.cards == 7 and self.seats == 7, self.seats + 1)

    def commission_under(self, bank_seat: int) -> Decimal:
        """The percentage taken in a round that this position banks."""
        changed = self.player_bank_commission if bank_seat else None
        return self.commission if changed is None else changed

    def pushes_on(self, bank: Cards, bank_seat: int = 0) -> bool:
        """Whether these cards, in the bank's hand, push every main wager."""
        if self.push_on is None or (bank_seat and self.player_bank_commission is not None):
            return False
        return self.push_on.matches(bank, Reading(self.setter))

    @property
    def limits(self) -> str:
        return span(self.min_wager_cents, self.max_wager_cents)

    def side_bet(self, name: str) -> SideBet:
        if name not in self.bets:
            raise BadInput("unknown-side-bet", f"{self.name} has no side bet {quote(name)}")
        return self.bets[name]


@lru_cache(maxsize=64)
def _from_spelling(text: str) -> RuleSet:
    return RuleSet.read(json.loads(text))
