"""The shapes of the API's bodies, for its OpenAPI schema."""

from typing import Any, Literal

from pydantic import BaseModel

from paigow.felt.state import Depth
from paigow.record import Record
from paigow.showdown import Outcome
from tables.live.step_requests import Signature

# Dollars with two decimals, as in "23.75".
Dollars = str


class LiveRound(Record):
    """A round record. The server supplies the table, dealer, time, rules and meter."""

    approval: Signature | None = None


class FindingResult(BaseModel):
    code: str
    kind: str
    seat: int
    message: str
    rule: str
    cost: Dollars | None
    gained_by: int | None
    lost_by: int | None


class BankResult(BaseModel):
    seat: int
    net: Dollars
    commission: Dollars
    fee: Dollars
    low: str | None
    high: str | None


class HandResult(BankResult):
    outcome: Outcome
    basis: Literal["computed", "declared"]
    action: Dollars
    side: dict[str, Dollars]
    lines: dict[str, str]
    envy: Dollars
    tax: bool


class Result(BaseModel):
    """The amounts due."""

    id: str
    first_seat: int | None
    bank: BankResult
    hands: list[HandResult]
    commission: Dollars
    fees: Dollars
    house: Dollars
    meter: Dollars | None = None
    findings: list[FindingResult]


class StoredRound(Result):
    record: dict[str, Any]


class SeatState(BaseModel):
    seat: int
    player: str | None
    wager: Dollars
    side: dict[str, Dollars]


class Need(BaseModel):
    step: Literal["first-three", "cards", "declare"]
    seat: int


class HouseWayCheck(BaseModel):
    seat: int
    low: str
    high: str
    rule: str
    mis_set: bool


class TableState(BaseModel):
    """Where a table's open round stands."""

    table: str
    version: int
    round: str
    stage: Literal["bets", "dice", "cards", "settled"]
    game: str
    depth: Depth
    dealer: str | None
    seats: list[SeatState]
    bank: int
    co_bank: bool
    house_wager: Dollars
    bank_offered_to: int | None
    may_not_bank: dict[int, str]
    first_seat: int | None
    dragon_offered_to: int | None
    needs: list[Need]
    house_way: list[HouseWayCheck]
    meter: Dollars | None
    result: Result | None
    needs_approval: bool
