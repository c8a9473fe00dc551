"""A rule set: every choice that a house makes about a game.

docs/administrators/games.md lists the settings.
"""

import hashlib
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    StrictBool,
    StrictInt,
    model_validator,
)

from paigow.documents import Amount, Bet, Document, Name, Slug, canonical
from paigow.errors import BadInput, quote
from paigow.houseway import HouseWay
from paigow.money import span
from paigow.patterns import Pattern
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
    fee: Fee = _NO_FEE
    bank_fee: Fee = _NO_FEE
    min_wager_cents: Bet = 5_00
    max_wager_cents: Bet = 1_000_00

    banking: Literal["rotating", "house", "players"] = "rotating"
    rotation: Literal["alternate", "circuit", "two-rounds"] = "alternate"
    offer: Direction = "counterclockwise"
    co_bank: StrictBool = True
    dragon: Literal["up-to-own", "same-as-own", "off"] = "up-to-own"
    seats_per_player: Annotated[StrictInt, Field(ge=1, le=7)] = 2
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
        faults = {
            f"house_way: {quote(self.house_way.name)} does not set {self.cards} cards": (
                self.house_way.cards != self.cards
            ),
            "decks: a seven-card game uses one deck": seven and self.decks > 1,
            "seats: one deck deals six seats at most": seven and self.seats > 6,
            "joker: a three-card game has no joker": not seven and self.joker == "wild",
            "trips_pay: is for three-card games": seven and self.trips_pay is not None,
            "min_wager: is over the maximum wager": self.min_wager_cents > self.max_wager_cents,
            "banking: only the house banks a face-up game": self.face_up
            and self.banking != "house",
            "side_bets: two have the same name": len(self.bets) != len(self.side_bets),
            "side_bets: only one may have a meter": sum(bool(b.meter) for b in self.side_bets) > 1,
            "side_bets: first-three is for seven-card games": on_first_three and not seven,
            "side_bets: hand-and-bank is for three-card games": on_both and seven,
            "side_bets: the house banks them, so a players-only game has none": (
                self.banking == "players" and bool(self.side_bets)
            ),
        }
        for message, at_fault in faults.items():
            if at_fault:
                raise BadInput("settings-disagree", message)
        return self

    @cached_property
    def digest(self) -> str:
        """The content hash that a stored round keeps."""
        return hashlib.sha256(canonical(self.to_json()).encode()).hexdigest()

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
    def meter_bet(self) -> SideBet | None:
        return next((bet for bet in self.side_bets if bet.meter), None)

    @property
    def limits(self) -> str:
        return span(self.min_wager_cents, self.max_wager_cents)

    def side_bet(self, name: str) -> SideBet:
        if name not in self.bets:
            raise BadInput("unknown-side-bet", f"{self.name} has no side bet {quote(name)}")
        return self.bets[name]
