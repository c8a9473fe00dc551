"""Side bets: the pay-table format, and which lines a hand is paid on."""

from collections.abc import Sequence
from typing import Annotated, Final, Literal, Self

from pydantic import Field, StrictInt, model_validator

from paigow.cards import Card
from paigow.documents import Amount, Bet, Document, Name, Slug
from paigow.errors import BadInput
from paigow.holdings import holdings
from paigow.meters import MeterRule, Percent
from paigow.money import chips, span
from paigow.patterns import Pattern, Reading
from paigow.ranks import Joker
from paigow.setting import Setter

# Between the names of lines that pay together.
AND: Final = " + "


class PayLine(Document):
    """One row of a pay table. It pays in exactly one of three ways."""

    name: Name
    hand: Pattern | None = None
    bank: Pattern | None = None  # what the bank must hold as well
    pays: Annotated[StrictInt, Field(ge=0, le=1_000_000)] | None = None  # 0 is a push
    to: Annotated[StrictInt, Field(ge=1, le=100)] = 1  # 3 to 2 is `pays` 3 and `to` 2
    prize_cents: Bet | None = None  # a flat sum, for 1
    meter_percent: Percent | None = None  # a share of the meter, for 1
    envy_cents: Amount = 0
    group: Name | None = None  # the best line of each group pays, and their wins are added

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
        if self.to != 1 and not self.pays:
            raise BadInput("bad-pay-line", "to: is for a line that pays odds, such as 3 to 2")
        return self

    def net_cents(self, stake_cents: int, meter_cents: int) -> int:
        """What the player is ahead by on this line, before any cap."""
        if self.pays is not None:
            return stake_cents * self.pays // self.to
        return (self.prize_cents or self.meter_share_cents(meter_cents)) - stake_cents

    @property
    def terms(self) -> str:
        """What it pays, as a pay table prints it."""
        if self.pays is not None:
            return f"{self.pays:,} to {self.to}" if self.pays else "push"
        if self.prize_cents:
            return chips(self.prize_cents)
        return f"{self.meter_percent}% of the meter"

    def meter_share_cents(self, meter_cents: int) -> int:
        return meter_cents * (self.meter_percent or 0) // 100


class SideBet(Document):
    name: Slug
    title: Name
    judged_on: Literal["hand", "first-three", "hand-and-bank"] = "hand"
    min_cents: Bet = 100
    max_cents: Bet = 100_00
    step_cents: Bet | None = None  # bets over one step are whole steps; under it, whole dollars
    cap_cents: Bet | None = None  # the most that one hand wins
    round_cap_cents: Bet | None = None  # the most that all hands together win on it in a round
    joker: Joker = "bug"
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
        if self.meter and (self.cap_cents or self.round_cap_cents):
            raise BadInput("bad-side-bet", "cap: a bet with a meter cannot be capped")
        if self.judged_on != "hand" and any(x.hand and x.hand.low_top for x in self.lines):
            raise BadInput("bad-side-bet", "judged_on: only a whole hand has a low hand")
        if len({line.group for line in self.lines if line.meter_percent}) > 1:
            raise BadInput("bad-side-bet", "lines: those that pay from the meter share one group")
        return self

    def reading(self, setter: Setter) -> Reading:
        return Reading(setter, wild=self.joker == "wild")

    def paying_lines(
        self,
        setter: Setter,
        cards: Sequence[Card],
        bank: Sequence[Card] = (),
        stake_cents: int | None = None,
        meter_cents: int | None = None,
    ) -> tuple[PayLine, ...]:
        """The best-paying line of each group that `cards` make: the first three, for such a bet."""
        pile = (*cards, *bank) if self.judged_on == "hand-and-bank" else tuple(cards)
        reading = self.reading(setter)
        made: dict[str | None, list[PayLine]] = {}
        held = holdings(pile, reading.wild)
        for line in self.lines:
            if line.hand and line.hand.holds and line.hand.holds not in held:
                continue  # as most lines are, for most hands
            if (line.hand is None or line.hand.matches(pile, reading, held)) and (
                line.bank is None or line.bank.matches(bank, reading)
            ):
                made.setdefault(line.group, []).append(line)
        if not made:
            return ()
        stake = stake_cents or self.min_cents
        meter = meter_cents or (self.meter.seed_cents if self.meter else 0)
        return tuple(
            max(lines, key=lambda line: line.net_cents(stake, meter)) for lines in made.values()
        )

    def net_cents(self, lines: Sequence[PayLine], stake_cents: int, meter_cents: int = 0) -> int:
        """What a bet that is paid on these lines wins, or loses if there are none."""
        if not lines:
            return -stake_cents
        net = sum(line.net_cents(stake_cents, meter_cents) for line in lines)
        # Each prize "for 1" is net of the stake, which is kept only once.
        net += stake_cents * max(sum(line.pays is None for line in lines) - 1, 0)
        return min(net, self.cap_cents or net)

    def most_won_cents(self, stake_cents: int) -> int:
        """What the best line of every group would pay together, leaving out any meter."""
        by_worth = sorted(self.lines, key=lambda line: line.net_cents(stake_cents, 0))
        return self.net_cents(list({line.group: line for line in by_worth}.values()), stake_cents)

    @property
    def limits(self) -> str:
        return span(self.min_cents, self.max_cents)

    def allows(self, stake_cents: int) -> bool:
        if self.step_cents and stake_cents % (
            self.step_cents if stake_cents > self.step_cents else 100
        ):
            return False
        return self.min_cents <= stake_cents <= self.max_cents


def names_of(lines: Sequence[PayLine]) -> str:
    return AND.join(line.name for line in lines)
