"""The shape of a result as JSON: in the books, in the API and its schema, and from `settle`.

A field with a default is left out while it has that value, so results stored before it was added
stay as they were.
"""

from typing import Literal

from pydantic import BaseModel

from paigow.showdown import Outcome

# Dollars with two decimals, as in "23.75".
Dollars = str


class FindingJson(BaseModel):
    code: str
    kind: str
    seat: int
    message: str
    rule: str
    cost: Dollars | None
    gained_by: int | None
    lost_by: int | None


class PositionJson(BaseModel):
    seat: int
    net: Dollars
    commission: Dollars
    fee: Dollars
    low: str | None
    high: str | None


class BackerJson(BaseModel):
    net: Dollars
    commission: Dollars


class BankJson(PositionJson):
    behind: list[BackerJson] = []


class WagerJson(BaseModel):
    """A wager behind a hand."""

    outcome: Outcome
    action: Dollars
    net: Dollars
    commission: Dollars
    fee: Dollars
    tip: bool = False


class MeetingJson(BaseModel):
    """What one stake (0 is the banker's own) paid to one bet, or collected from it if negative."""

    seat: int
    on: Literal["wager", "side", "envy"]
    behind: int = 0
    bet: str = ""
    stake: int
    net: Dollars


class HandJson(PositionJson):
    outcome: Outcome
    basis: Literal["computed", "declared"]
    action: Dollars
    side: dict[str, Dollars]
    lines: dict[str, str]
    envy: Dollars
    tax: bool
    behind: list[WagerJson] = []


class ResultJson(BaseModel):
    """The amounts due."""

    id: str
    first_seat: int | None
    bank: BankJson
    hands: list[HandJson]
    commission: Dollars
    fees: Dollars
    house: Dollars
    meter: Dollars | None = None  # the game's first
    meters: dict[str, Dollars] = {}  # each by its bet, if the game has several
    findings: list[FindingJson]
    meetings: list[MeetingJson] = []
