"""Side bets: the pay-table format, and which line a hand is paid on."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt, model_validator

from paigow.cards import Card
from paigow.documents import Amount, Bet, Document, Name, Slug
from paigow.errors import BadInput
from paigow.money import chips, span
from paigow.patterns import Pattern, holdings

Percent = Annotated[StrictInt, Field(ge=1, le=100)]

# A round asks about each pile for every bet, and again for envy.
_holdings = lru_cache(maxsize=32)(holdings)


class PayLine(Document):
    """One row of a pay table. It pays in exactly one of three ways."""

    name: Name
    hand: Pattern | None = None
    bank: Pattern | None = None  # what the bank must hold as well
    pays: Annotated[StrictInt, Field(ge=0, le=1_000_000)] | None = None  # to 1; 0 is a push
    prize_cents: Bet | None = None  # a flat sum, for 1
    meter_percent: Percent | None = None  # a share of the meter, for 1
    envy_cents: Amount = 0

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.hand is None and self.bank is None:
            raise BadInput(
                "bad-pay-line", "a line must say what the hand holds, or the bank, or both"
            )
        if [self.pays, self.prize_cents, self.meter_percent].count(None) != 2:
            raise BadInput(
                "bad-pay-line", "a line needs exactly one of these: pays, prize, meter percent"
            )
        return self

    def net_cents(self, stake_cents: int, meter_cents: int) -> int:
        """What the player is ahead by on this line, before any cap."""
        if self.pays is not None:
            return stake_cents * self.pays
        return (self.prize_cents or self.meter_share_cents(meter_cents)) - stake_cents

    @property
    def terms(self) -> str:
        """What it pays, as a pay table prints it."""
        if self.pays is not None:
            return f"{self.pays:,} to 1" if self.pays else "push"
        if self.prize_cents:
            return chips(self.prize_cents)
        return f"{self.meter_percent}% of the meter"

    def meter_share_cents(self, meter_cents: int) -> int:
        return meter_cents * (self.meter_percent or 0) // 100


class MeterRule(Document):
    seed_cents: Bet  # where it starts, and restarts once emptied
    percent: Percent  # of each bet


class SideBet(Document):
    name: Slug
    title: Name
    judged_on: Literal["hand", "first-three", "hand-and-bank"] = "hand"
    min_cents: Bet = 100
    max_cents: Bet = 100_00
    step_cents: Bet | None = None  # bets over one step are whole steps; under it, whole dollars
    cap_cents: Bet | None = None  # the most that one hand wins
    envy_from_cents: Bet | None = None  # the smallest bet that earns envy
    meter: MeterRule | None = None
    lines: Annotated[tuple[PayLine, ...], Field(min_length=1, max_length=40)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.min_cents > self.max_cents:
            raise BadInput("bad-side-bet", "min: is over the maximum bet")
        if self.meter is None and any(line.meter_percent for line in self.lines):
            raise BadInput("bad-side-bet", "meter: is missing, and a line pays a share of it")
        if self.envy_from_cents is None and any(line.envy_cents for line in self.lines):
            raise BadInput("bad-side-bet", "envy_from: is missing, and a line pays envy")
        if self.meter and self.cap_cents:
            raise BadInput("bad-side-bet", "cap: a bet with a meter cannot be capped")
        return self

    def best_line(
        self,
        cards: Sequence[Card],
        bank: Sequence[Card] = (),
        stake_cents: int | None = None,
        meter_cents: int | None = None,
    ) -> PayLine | None:
        """The best-paying line that `cards` (the first three, for such a bet) make, if any."""
        pile = (*cards, *bank) if self.judged_on == "hand-and-bank" else tuple(cards)
        held = _holdings(pile) if pile else set()
        lines = [
            line
            for line in self.lines
            if (line.hand is None or (line.hand.holds in held and line.hand.matches(pile, held)))
            and (line.bank is None or (bank and line.bank.matches(bank, _holdings(tuple(bank)))))
        ]
        if not lines:
            return None
        stake = stake_cents or self.min_cents
        meter = meter_cents or (self.meter.seed_cents if self.meter else 0)
        return max(lines, key=lambda line: line.net_cents(stake, meter))

    def net_cents(self, line: PayLine | None, stake_cents: int, meter_cents: int = 0) -> int:
        if line is None:
            return -stake_cents
        net = line.net_cents(stake_cents, meter_cents)
        return min(net, self.cap_cents or net)

    @property
    def limits(self) -> str:
        return span(self.min_cents, self.max_cents)

    def allows(self, stake_cents: int) -> bool:
        if self.step_cents and stake_cents % (
            self.step_cents if stake_cents > self.step_cents else 100
        ):
            return False
        return self.min_cents <= stake_cents <= self.max_cents
