"""What a round settles to. Every amount is what is due, from the player's side.

`paigow.result_json` gives the shape of its JSON. Its parts are not frozen only because that makes
them several times as slow to build: nothing changes one.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from operator import attrgetter
from typing import Final, NamedTuple

from paigow.cards import show
from paigow.documents import Json
from paigow.engine import Engine
from paigow.meters import MeterResult
from paigow.money import plain
from paigow.piles import Bank, Hand, Moved
from paigow.record import Record
from paigow.showdown import Outcome, Shown
from paigow.stakes import Meeting

# A finding's code is its kind, except where a kind has more than one cause.
FINDING_KINDS: Final = {
    "side-bet-payout": "payout",
    "envy-payout": "payout",
    "side-bet-limit": "limit",
    "too-many-seats": "limit",
    "seats-apart": "limit",
    "void-hand": "void",
    "meter-prize-changed": "meter",
}
_SEAT: Final = attrgetter("seat")


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    seat: int
    message: str
    rule: str = ""
    cost_cents: int | None = None  # None where it is not known
    gained_by: int | None = None  # a position; 0 is the house
    lost_by: int | None = None
    about: str = ""  # which bet, backer, irregularity or round, where a seat could have several

    @property
    def kind(self) -> str:
        return FINDING_KINDS.get(self.code, self.code)

    def to_json(self) -> Json:
        return {
            "code": self.code,
            "kind": self.kind,
            "seat": self.seat,
            "message": self.message,
            "rule": self.rule,
            "cost": None if self.cost_cents is None else plain(self.cost_cents),
            "gained_by": self.gained_by,
            "lost_by": self.lost_by,
        }


class PaymentErrors(NamedTuple):
    """How far what moved was from what was due, each in the player's favour."""

    payout_cents: int
    commission_cents: int
    fee_cents: int


_NO_ERRORS: Final = PaymentErrors(0, 0, 0)


@dataclass(slots=True, kw_only=True)
class Due:
    """The money of one main wager, or of one stake in the bank."""

    seat: int
    shown: Shown | None = None
    gross_cents: int = 0
    commission_cents: int = 0
    rounding_cents: int = 0  # the part of the commission that rounding to quarters added
    fee_cents: int = 0

    @property
    def net_cents(self) -> int:
        return self.gross_cents - self.commission_cents

    @property
    def total_cents(self) -> int:
        """All that its owner wins, less all that they lose or are charged."""
        return self.net_cents - self.fee_cents

    def payment_errors(self, moved: Moved) -> PaymentErrors:
        taken, fee, paid = moved.commission_taken_cents, moved.fee_taken_cents, moved.paid_cents
        if taken is None and fee is None and paid is None:
            return _NO_ERRORS
        taken = self.commission_cents if taken is None else taken
        return PaymentErrors(
            0 if paid is None else paid + taken - self.gross_cents,
            self.commission_cents - taken,
            0 if fee is None else self.fee_cents - fee,
        )

    def to_json(self) -> Json:
        plays = self.shown and self.shown.plays
        return {
            "seat": self.seat,
            "net": plain(self.net_cents),
            "commission": plain(self.commission_cents),
            "fee": plain(self.fee_cents),
            "low": show(plays.low) if plays else None,
            "high": show(plays.high) if plays else None,
        }


class Payment(NamedTuple):
    moved: Moved
    due: Due
    behind: int  # 0 for the seat's own wager or the banker's own stake, 1 for the first behind it


@dataclass(slots=True)
class SideResult:
    stake_cents: int
    net_cents: int
    line: str = ""  # the line that it was paid on
    from_meter_cents: int = 0
    taxable: bool = False
    envy_cents: int = 0  # what it earned from other players' hands
    unmet_cents: int = 0  # how much of its win or loss a limited bank had no money left for

    def taxed_win_cents(self, engine: Engine) -> int:
        """The win that the tax test looks at."""
        return max(self.net_cents, 0) + (self.envy_cents if engine.tax_counts_envy else 0)


@dataclass(slots=True, kw_only=True)
class WagerResult(Due):
    outcome: Outcome
    action_cents: int = 0  # how much of the wager was in play
    prepaid: bool = False  # its commission came out of the wager
    waived: bool = False  # a side bet freed it from commission
    waived_cents: int = 0  # the commission that it would have paid
    tip: bool = False  # a bet for the dealer

    def to_json_behind(self) -> Json:
        return {
            "outcome": self.outcome,
            "action": plain(self.action_cents),
            "net": plain(self.net_cents),
            "commission": plain(self.commission_cents),
            "fee": plain(self.fee_cents),
            **_if_any(tip=self.tip),
        }


@dataclass(slots=True, kw_only=True)
class HandResult(WagerResult):
    """The seat's own bets. Each wager behind it has its own owner, and so its own result."""

    behind: tuple[WagerResult, ...] = ()
    side: dict[str, SideResult] = field(default_factory=dict)
    envy_cents: int = 0

    @property
    def wagers(self) -> tuple[WagerResult, ...]:
        """The seat's own, then those behind it."""
        return (self, *self.behind)

    @property
    def side_cents(self) -> int:
        """The net of its side bets, with envy."""
        return sum(bet.net_cents for bet in self.side.values()) + self.envy_cents

    @property
    def total_cents(self) -> int:
        return self.net_cents - self.fee_cents + self.side_cents

    @property
    def won_cents(self) -> int:
        """All that is paid out to the seat, with no losing bet set against it."""
        side = sum(max(bet.net_cents, 0) for bet in self.side.values())
        return max(self.net_cents, 0) + side + self.envy_cents

    def to_json(self) -> Json:
        side, lines, tax = {}, {}, False
        for name, bet in self.side.items():
            side[name], tax = plain(bet.net_cents), tax or bet.taxable
            if bet.line:
                lines[name] = bet.line
        written = Due.to_json(self) | {
            "outcome": self.outcome,
            "basis": "computed" if self.shown else "declared",
            "action": plain(self.action_cents),
            "side": side,
            "lines": lines,
            "envy": plain(self.envy_cents),
            "tax": tax,
        }
        if self.behind:
            written["behind"] = [wager.to_json_behind() for wager in self.behind]
        return written


@dataclass(slots=True, kw_only=True)
class BankResult(Due):
    house_share_cents: int = 0  # the house's half of a co-bank
    behind: tuple[Due, ...] = ()  # its backers
    banks_side_bets: bool = False  # the stakes banked them, so they are in each stake's gross

    @property
    def stakes(self) -> tuple[Due, ...]:
        """The banker's own, then each backer's."""
        return (self, *self.behind)

    def to_json(self) -> Json:
        backers = [
            {"net": plain(backer.net_cents), "commission": plain(backer.commission_cents)}
            for backer in self.behind
        ]
        return Due.to_json(self) | _if_any(behind=backers)


@dataclass(frozen=True)
class Result:
    id: str
    first_seat: int | None
    bank: BankResult
    hands: tuple[HandResult, ...]  # in seat order
    order: tuple[int, ...]  # their seats, in the order of comparison
    meters: dict[str, MeterResult] = field(default_factory=dict)  # by bet, in the rules' order
    findings: tuple[Finding, ...] = ()
    meetings: tuple[Meeting, ...] = ()  # against limited stakes: which met which bet, in order

    def hand(self, seat: int) -> HandResult:
        for hand in self.hands:
            if hand.seat == seat:
                return hand
        raise KeyError(seat)

    def beside(self, record: Record) -> list[tuple[Hand, HandResult]]:
        """Each hand of the record that this settles, with its result, in seat order."""
        return list(zip(sorted(record.hands, key=_SEAT), self.hands, strict=True))

    def payments(self, record: Record) -> list[Payment]:
        """Every stake and main wager of that record: what really moved, beside what was due."""
        piles: list[tuple[Bank | Hand, BankResult | HandResult]] = [(record.bank, self.bank)]
        payments = []
        for pile, due in (*piles, *self.beside(record)):
            payments.append(Payment(pile, due, 0))
            if pile.behind:
                payments += map(Payment, pile.behind, due.behind, count(1))
        return payments

    @property
    def dues(self) -> list[Due]:
        """Every stake in the bank, and every main wager."""
        dues: list[Due] = [self.bank, *self.bank.behind]
        for hand in self.hands:
            dues += (hand, *hand.behind)
        return dues

    @property
    def commission_cents(self) -> int:
        return sum(due.commission_cents for due in self.dues)

    @property
    def fees_cents(self) -> int:
        return sum(due.fee_cents for due in self.dues)

    @cached_property
    def house_cents(self) -> int:
        return -sum(due.total_cents for due in self.dues if due.seat)

    def to_json(self) -> Json:
        meters = {bet: plain(meter.after_cents) for bet, meter in self.meters.items()}
        return {
            "id": self.id,
            "first_seat": self.first_seat,
            "bank": self.bank.to_json(),
            "hands": [hand.to_json() for hand in self.hands],
            "commission": plain(self.commission_cents),
            "fees": plain(self.fees_cents),
            "house": plain(self.house_cents),
            **_if_any(meter=next(iter(meters.values()), None), meters=len(meters) > 1 and meters),
            "findings": [finding.to_json() for finding in self.findings],
            # Without backers, each hand's own figures already say what the one stake met.
            **_if_any(meetings=self.bank.behind and list(map(_meeting_json, self.meetings))),
        }


def _meeting_json(meeting: Meeting) -> Json:
    seat, on, behind, bet = meeting.claim
    which = {"seat": seat, "on": on, **_if_any(behind=behind, bet=bet)}
    return which | {"stake": meeting.stake, "net": plain(meeting.cents)}


def _if_any(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
