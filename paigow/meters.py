"""Progressive meters: their terms, and what one round does to one."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Self

from pydantic import Field, StrictInt, model_validator

from paigow.documents import Bet, Document
from paigow.errors import BadInput

Percent = Annotated[StrictInt, Field(ge=1, le=100)]


class Pot(NamedTuple):
    """What one bet owes to players: its meter, and the reserve behind it."""

    meter_cents: int
    reserve_cents: int = 0


class MeterRule(Document):
    seed_cents: Bet  # where it starts, and restarts once emptied
    percent: Percent  # of each bet
    # What is bet past this goes to a reserve, which pays for the next seeds.
    ceiling_cents: Bet | None = None

    @model_validator(mode="after")
    def _ceiling_is_over_seed(self) -> Self:
        if self.ceiling_cents and self.ceiling_cents < self.seed_cents:
            raise BadInput("bad-side-bet", "ceiling: is under the meter's seed")
        return self

    def plus(self, pot: Pot, cents: int) -> Pot:
        """The meter takes what fits under its ceiling, and the reserve the rest."""
        room = cents if self.ceiling_cents is None else max(self.ceiling_cents - pot.meter_cents, 0)
        taken = min(cents, room)
        return Pot(pot.meter_cents + taken, pot.reserve_cents + cents - taken)


@dataclass(frozen=True, slots=True)
class MeterResult:
    rule: MeterRule
    before_cents: int
    added_cents: int
    reserved_cents: int  # what was bet past the ceiling
    reseeded_cents: int
    after_cents: int

    @property
    def won_cents(self) -> int:
        return self.before_cents + self.added_cents + self.reseeded_cents - self.after_cents

    def leaves(self, pot: Pot) -> Pot:
        """Where this round leaves a pot, whose meter may not be the one that it was played with.

        What was bet meanwhile stays on it, and a prize never leaves it lower than the round did.
        """
        if not self.won_cents:
            return self.rule.plus(pot, self.added_cents + self.reserved_cents)
        moved = self.after_cents - self.before_cents
        meter, reserve = self.rule.plus(pot, moved)
        if moved < 0:
            meter = max(meter, self.after_cents)
        return Pot(meter, max(reserve + self.reserved_cents - self.reseeded_cents, 0))
