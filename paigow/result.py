"""What a round settles to. Every amount is what is due, from the player's side."""

from dataclasses import dataclass, field
from typing import Final, NamedTuple

from paigow.cards import show
from paigow.documents import Json
from paigow.engine import Engine
from paigow.money import plain
from paigow.record import Moved
from paigow.result_json import FindingJson, HandJson, PositionJson, ResultJson
from paigow.showdown import Outcome, Shown

# A finding's code is its kind, except where a kind has more than one cause.
FINDING_KINDS: Final = {
    "side-bet-payout": "payout",
    "envy-payout": "payout",
    "side-bet-limit": "limit",
    "void-hand": "void",
    "meter-prize-changed": "meter",
}


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    seat: int
    message: str
    rule: str = ""
    cost_cents: int | None = None  # None where it is not known
    gained_by: int | None = None  # a position; 0 is the house
    lost_by: int | None = None
    about: str = ""  # which side bet, irregularity or round, where a seat could have several

    @property
    def kind(self) -> str:
        return FINDING_KINDS.get(self.code, self.code)

    def written(self) -> FindingJson:
        return FindingJson(
            code=self.code,
            kind=self.kind,
            seat=self.seat,
            message=self.message,
            rule=self.rule,
            cost=None if self.cost_cents is None else plain(self.cost_cents),
            gained_by=self.gained_by,
            lost_by=self.lost_by,
        )

    def to_json(self) -> Json:
        return self.written().model_dump()


class PaymentErrors(NamedTuple):
    """How far what moved was from what was due, each in the player's favour."""

    payout_cents: int
    commission_cents: int
    fee_cents: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Due:
    """The main-wager money at one position."""

    seat: int
    shown: Shown | None = None
    gross_cents: int = 0
    commission_cents: int = 0
    rounding_cents: int = 0  # the part of the commission that rounding to quarters added
    fee_cents: int = 0

    @property
    def net_cents(self) -> int:
        return self.gross_cents - self.commission_cents

    def payment_errors(self, moved: Moved) -> PaymentErrors:
        taken, fee, paid = moved.commission_taken_cents, moved.fee_taken_cents, moved.paid_cents
        taken = self.commission_cents if taken is None else taken
        return PaymentErrors(
            0 if paid is None else paid + taken - self.gross_cents,
            self.commission_cents - taken,
            0 if fee is None else self.fee_cents - fee,
        )

    def written(self) -> PositionJson:
        plays = self.shown and self.shown.plays
        return PositionJson(
            seat=self.seat,
            net=plain(self.net_cents),
            commission=plain(self.commission_cents),
            fee=plain(self.fee_cents),
            low=show(plays.low) if plays else None,
            high=show(plays.high) if plays else None,
        )

    def to_json(self) -> Json:
        return self.written().model_dump(exclude_defaults=True)


@dataclass(frozen=True, slots=True)
class SideResult:
    stake_cents: int
    net_cents: int
    line: str = ""  # the line that it was paid on
    from_meter_cents: int = 0
    taxable: bool = False
    envy_cents: int = 0  # what it earned from other players' hands

    def taxed_win_cents(self, engine: Engine) -> int:
        """The win that the tax test looks at."""
        return max(self.net_cents, 0) + (self.envy_cents if engine.tax_counts_envy else 0)


@dataclass(frozen=True, slots=True, kw_only=True)
class HandResult(Due):
    outcome: Outcome
    action_cents: int = 0  # how much of the wager was in play
    side: dict[str, SideResult] = field(default_factory=dict)
    envy_cents: int = 0

    @property
    def total_cents(self) -> int:
        """All that the seat wins, less all that it loses or is charged."""
        side = sum(bet.net_cents for bet in self.side.values())
        return self.net_cents - self.fee_cents + side + self.envy_cents

    @property
    def won_cents(self) -> int:
        """All that is paid out to the seat, with no losing bet set against it."""
        side = sum(max(bet.net_cents, 0) for bet in self.side.values())
        return max(self.net_cents, 0) + side + self.envy_cents

    def written(self) -> HandJson:
        return HandJson(
            **vars(Due.written(self)),
            outcome=self.outcome,
            basis="computed" if self.shown else "declared",
            action=plain(self.action_cents),
            side={name: plain(bet.net_cents) for name, bet in self.side.items()},
            lines={name: bet.line for name, bet in self.side.items() if bet.line},
            envy=plain(self.envy_cents),
            tax=any(bet.taxable for bet in self.side.values()),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class BankResult(Due):
    house_share_cents: int = 0  # the house's half of a co-bank

    @property
    def total_cents(self) -> int:
        return self.net_cents - self.fee_cents


@dataclass(frozen=True, slots=True)
class MeterResult:
    bet: str
    before_cents: int
    added_cents: int
    reseeded_cents: int
    after_cents: int

    @property
    def won_cents(self) -> int:
        return self.before_cents + self.added_cents + self.reseeded_cents - self.after_cents

    def leaves_cents(self, standing_cents: int) -> int:
        """Where this round leaves a meter that stands at another value than it was played with.

        What was bet meanwhile stays on it, and a prize never leaves it lower than the round did.
        """
        moved = self.after_cents - self.before_cents
        left = standing_cents + moved
        return left if moved >= 0 else max(left, self.after_cents)


@dataclass(frozen=True, slots=True)
class Result:
    id: str
    first_seat: int | None
    bank: BankResult
    hands: tuple[HandResult, ...]  # in seat order
    order: tuple[int, ...]  # their seats, in the order of comparison
    meter: MeterResult | None = None
    findings: tuple[Finding, ...] = ()

    def hand(self, seat: int) -> HandResult:
        return next(hand for hand in self.hands if hand.seat == seat)

    @property
    def commission_cents(self) -> int:
        return self.bank.commission_cents + sum(hand.commission_cents for hand in self.hands)

    @property
    def fees_cents(self) -> int:
        return self.bank.fee_cents + sum(hand.fee_cents for hand in self.hands)

    @property
    def house_cents(self) -> int:
        banker = self.bank.total_cents if self.bank.seat else 0
        return -banker - sum(hand.total_cents for hand in self.hands if hand.seat)

    def to_json(self) -> Json:
        return ResultJson(
            id=self.id,
            first_seat=self.first_seat,
            bank=self.bank.written(),
            hands=[hand.written() for hand in self.hands],
            commission=plain(self.commission_cents),
            fees=plain(self.fees_cents),
            house=plain(self.house_cents),
            meter=plain(self.meter.after_cents) if self.meter else None,
            findings=[finding.written() for finding in self.findings],
        ).model_dump(exclude_defaults=True)
