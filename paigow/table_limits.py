"""The limits that the pit has set on a table's main wagers, inside its rules' own."""

from functools import lru_cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from paigow.documents import Bet, Document
from paigow.errors import BadInput
from paigow.money import span
from paigow.rules import RuleSet


class Limits(Document):
    min_cents: Bet
    max_cents: Bet
    # By seat: the lower minimum that a player keeps from before it was raised.
    kept_cents: Annotated[dict[int, Bet], Field(max_length=8)] = {}

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.min_cents > self.max_cents:
            raise BadInput("limits-out-of-order", "the minimum is over the maximum")
        return self

    def __str__(self) -> str:
        return span(self.min_cents, self.max_cents)

    def least_cents(self, seat: int) -> int:
        return min(self.kept_cents.get(seat, self.min_cents), self.min_cents)


def published(rules: RuleSet) -> Limits:
    return _between(rules.min_wager_cents, rules.max_wager_cents)


@lru_cache(maxsize=64)
def _between(min_cents: int, max_cents: int) -> Limits:
    return Limits.model_construct(min_cents=min_cents, max_cents=max_cents)


def in_force(limits: Limits | None, rules: RuleSet) -> Limits:
    """No limits can widen the rules' own. Those that lie wholly outside them count for nothing."""
    if limits is None:
        return published(rules)
    least = max(limits.min_cents, rules.min_wager_cents)
    most = min(limits.max_cents, rules.max_wager_cents)
    if least > most:
        return published(rules)
    kept = {seat: max(cents, rules.min_wager_cents) for seat, cents in limits.kept_cents.items()}
    lower = {seat: cents for seat, cents in kept.items() if cents < least}
    return Limits.model_construct(min_cents=least, max_cents=most, kept_cents=lower)


def to_record(limits: Limits | None, rules: RuleSet) -> Limits | None:
    """What a round's record says of them: nothing, if they are just the rules' own."""
    found = in_force(limits, rules)
    own = (rules.min_wager_cents, rules.max_wager_cents)
    return None if (found.min_cents, found.max_cents) == own else found


class Posted(Document):
    """One decision of the pit's. With no `limits`, the table goes back to its rules' own."""

    number: int  # it rises with each decision at a table
    limits: Limits | None = None
    keeps_minimum: bool = False  # for the players who are seated
