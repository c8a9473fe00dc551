"""The shapes of the API's bodies, for its OpenAPI schema."""

from datetime import date
from typing import Any, Literal

from pydantic import BaseModel

from paigow.felt.moves import Backing, PlacedBehind
from paigow.felt.state import Depth
from paigow.record import Record
from paigow.result_json import Dollars, ResultJson
from paigow.table_limits import Limits
from tables.live.step_requests import Signature


class LiveRound(Record):
    """A round record. The server supplies the table, dealer, time, rules and meter."""

    approval: Signature | None = None


class StoredRound(ResultJson):
    record: dict[str, Any]


class FeedRound(ResultJson):
    table: str
    day: date  # the gaming day that this version was booked on
    corrections: int  # how many this version includes


class FeedPage(BaseModel):
    results: list[FeedRound]
    next: str


class SeatState(BaseModel):
    seat: int
    player: str | None
    wager: Dollars
    side: dict[str, Dollars]
    prepaid: bool
    behind: list[PlacedBehind]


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
    limits: Limits
    depth: Depth
    dealer: str | None
    seats: list[SeatState]
    bank: int
    co_bank: bool
    stake: Dollars | None
    backers: list[Backing]
    house_wager: Dollars
    bank_offered_to: int | None
    may_not_bank: dict[int, str]
    first_seat: int | None
    dragon_offered_to: int | None
    needs: list[Need]
    house_way: list[HouseWayCheck]
    meter: Dollars | None  # the game's first
    meters: dict[str, Dollars]
    result: ResultJson | None
    needs_approval: bool
