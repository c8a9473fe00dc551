"""The round record: all that happened in a round, in the shape that every route shares."""

from collections.abc import Iterable
from datetime import date, datetime
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import BeforeValidator, Field, JsonValue, StrictBool, StrictInt

from paigow import ENGINE_VERSION, catalog
from paigow.documents import (
    Amount,
    Document,
    Json,
    Location,
    Name,
    Sentence,
    Slug,
    dotted,
)
from paigow.engine import ENGINES, Engine
from paigow.errors import BadInput, quote
from paigow.piles import Bank, Hand, Position, without_moved
from paigow.readings import MAX_READINGS, Picture, ReadPile
from paigow.rules import Remedy, RuleSet
from paigow.table_limits import Limits

Answer: TypeAlias = Literal["take", "co-bank", "pass", "short", "ineligible"]


def _moment(value: object) -> datetime:
    try:
        moment = value if isinstance(value, datetime) else datetime.fromisoformat(str(value))
    except ValueError:
        raise BadInput(
            "not-a-time", f"{quote(value)} is not a time such as 2026-03-14T21:05:00-07:00"
        ) from None
    if not 2000 <= moment.year < 2200:
        raise BadInput(
            "year-out-of-range", f"{quote(value)} is not between the years 2000 and 2199"
        )
    return moment


Moment = Annotated[datetime, BeforeValidator(_moment)]


class Offer(Document):
    of: Literal["bank", "dragon"] = "bank"
    seat: Position
    answer: Answer
    implied: StrictBool = False  # nobody tapped it: a later step closed the offer
    note: Sentence | None = None
    at: Moment | None = None


class Irregularity(Document):
    reason: Slug
    remedy: Remedy = "play-on"
    seat: Position | None = None
    note: Sentence | None = None


Approvable: TypeAlias = Literal["void", "payout"]


class Approval(Document):
    of: Approvable
    by: Name
    at: Moment


class LoggedStep(Document):
    kind: Slug
    at: Moment
    by: Name | None = None
    data: dict[str, JsonValue] = {}


class Correction(Document):
    """A later change to a booked round: its play as it should have been recorded."""

    reason: Sentence
    asked_by: Name
    approved_by: Name
    at: Moment
    day: date | None = None  # the gaming day that it was booked on
    imported_by: Name | None = None  # who brought in the paper slip that it comes from
    void: StrictBool = False
    dice: Annotated[tuple[StrictInt, ...], Field(min_length=1, max_length=3)] | None = None
    bank: Bank | None = None
    hands: Annotated[tuple[Hand, ...], Field(min_length=1, max_length=8)] | None = None


class Record(Document):
    id: Slug
    format: Literal[1] = 1
    table: Slug | None = None
    dealer: Name | None = None
    at: Moment | None = None
    game: Slug = "standard"
    rules: dict[str, Any] = {}
    rule_set: dict[str, Any] | None = None  # the whole rule set, where `game` is not built in
    dice: Annotated[tuple[StrictInt, ...], Field(max_length=3)] | None = None
    bank: Bank = Bank()
    hands: Annotated[tuple[Hand, ...], Field(max_length=8)] = ()
    meter_cents: Amount | None = None  # the game's first meter, before the round
    meters_cents: Annotated[dict[Slug, Amount], Field(max_length=4)] = {}  # any others, by bet
    limits: Limits | None = None  # the pit's, where they were narrower than the rules' own
    void: Sentence | None = None
    cards_seen: StrictBool = False  # cards were shown before a void, though none are recorded

    depth: Literal["full", "sampled", "bank"] | None = None  # the tablet's capture depth
    offers: Annotated[tuple[Offer, ...], Field(max_length=500)] = ()
    irregularities: Annotated[tuple[Irregularity, ...], Field(max_length=500)] = ()
    approvals: Annotated[tuple[Approval, ...], Field(max_length=50)] = ()
    steps: Annotated[tuple[LoggedStep, ...], Field(max_length=500)] = ()
    readings: Annotated[tuple[ReadPile, ...], Field(max_length=8)] = ()  # by a camera
    pictures: Annotated[tuple[Picture, ...], Field(max_length=MAX_READINGS)] = ()
    corrections: Annotated[tuple[Correction, ...], Field(max_length=20)] = ()

    # Written by the books.
    engine: Annotated[StrictInt, Field(ge=1, le=ENGINE_VERSION)] | None = None
    rules_hash: Slug | None = None
    day: date | None = None
    shift: Name | None = None
    late: StrictBool = False
    imported_by: Name | None = None  # the pit boss who entered its paper slip
    unconfirmed: StrictBool = False  # only in an export: nobody had confirmed its payment

    @property
    def settled_by(self) -> Engine:
        """The version of settlement that it was booked with, or else the newest."""
        return ENGINES[self.engine or ENGINE_VERSION]

    @property
    def piles(self) -> tuple[Bank | Hand, ...]:
        return (self.bank, *self.hands)

    def resolve_rules(self) -> RuleSet:
        return catalog.game(self.game, self.rules, self.rule_set)

    def stated_meters(self, rules: RuleSet) -> dict[str, int]:
        """Each meter that it gives a value for, by its bet."""
        if self.meter_cents is None or not rules.meters:
            return self.meters_cents
        return self.meters_cents | {next(iter(rules.meters)): self.meter_cents}

    def with_meters(self, cents: dict[str, int], rules: RuleSet) -> "Record":
        """As if it was played with these meters at these values."""
        meters = self.stated_meters(rules) | cents
        first = meters.pop(next(iter(rules.meters), ""), self.meter_cents)
        return self.model_copy(update={"meter_cents": first, "meters_cents": meters})

    def corrected(self) -> "Record":
        """The round as it stands after its corrections."""
        record = self
        for fix in self.corrections:
            record = record.model_copy(
                update={
                    "corrections": (),
                    "void": fix.reason if fix.void else None,
                    "dice": fix.dice or record.dice,
                    "bank": fix.bank or record.bank,
                    "hands": fix.hands or record.hands,
                }
            )
            if fix.void:
                record = record.paid_as_due()
        if self.corrections and self.readings:
            # Where the pit has had the last word on a hand, its dealer overruled no camera.
            was, now = ({pile.seat: _play(pile) for pile in r.piles} for r in (self, record))
            kept = tuple(read for read in self.readings if was.get(read.seat) == now.get(read.seat))
            record = record.model_copy(update={"readings": kept})
        return record

    def as_of(self, corrections: int) -> "Record":
        """The round as it stood after so many of its corrections."""
        if not self.corrections:
            return self
        return self.model_copy(update={"corrections": self.corrections[:corrections]}).corrected()

    def approved(self, kinds: Iterable[Approvable], by: str, at: datetime) -> "Record":
        """With these approvals after any that it has."""
        given = tuple(Approval(of=kind, by=by, at=at) for kind in kinds)
        return self.model_copy(update={"approvals": self.approvals + given})

    def paid_as_due(self) -> "Record":
        """The same round with no note of what really moved."""
        hands = tuple(map(without_moved, self.hands))
        return self.model_copy(update={"bank": without_moved(self.bank), "hands": hands})


def _play(pile: Bank | Hand) -> object:
    shown = sorted(pile.low or ()), sorted(pile.held)
    return pile.declared if isinstance(pile, Hand) and not pile.held else shown


def read_record(data: Json) -> Record:
    """Validates a record's fields. An error in a hand calls it by its seat."""

    def place(location: Location) -> str:
        match location:
            case ("hands", int(index), *rest) if isinstance(hand := data["hands"][index], dict):
                if type(seat := hand.get("seat")) is int and abs(seat) < 1000:
                    return f"seat {seat} {dotted(tuple(rest))}".strip()
        return dotted(location)

    # A null is an absent field, as programs that write every field expect. Not so in `rules`,
    # where it switches a setting off.
    given = {
        key: _without_nulls(value) if key in ("bank", "hands") else value
        for key, value in data.items()
        if value is not None
    }
    return Record.read(given, place)


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {
            key: item if isinstance(item, str) else _without_nulls(item)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list):
        return [_without_nulls(item) for item in value]
    return value
