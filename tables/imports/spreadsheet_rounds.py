"""Turns a spreadsheet with a row a hand into round records."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from casino.models import Staff
from casino.spreadsheet.dates import Order
from casino.spreadsheet.names import spelt_as, table_among
from casino.spreadsheet.row import FileRow, whole_number
from casino.spreadsheet.sheet import read_rows
from paigow import catalog, money
from paigow.deal import HOUSE, check_dice
from paigow.documents import Json
from paigow.errors import BadInput, quote
from paigow.rules import RuleSet
from tables.imports import positions
from tables.imports.columns import columns
from tables.imports.incoming import DIFFERS
from tables.live import play, whole_rounds
from tables.live.past_rules import PastRules
from tables.models import RuleVersion, Table, stored_rules
from tables.rounds import round_ids

MAX_POSITIONS = 9  # the bank, and a hand at every position
MAX_ROWS = MAX_POSITIONS * 10  # with all that can stand behind each


class SpreadsheetRounds:
    """A `tables.imports.checking.Source`."""

    def __init__(self, content: bytes, order: Order | None = None) -> None:
        self._table = table_among(Table.objects.values_list("code", flat=True))
        staff = dict(Staff.objects.values_list("username", "name"))
        self._dealer = spelt_as(staff, also=staff.items())
        self._past = PastRules()
        # A slip may be from before its table's rules changed.
        stored = list(RuleVersion.objects.values_list("name", "content__side_bets"))
        self._game = spelt_as([*catalog.names(), *(name for name, _ in stored)])
        bets = {bet["name"] for _, each in stored for bet in each or ()}
        self._bets = sorted({*catalog.names("side_bets"), *bets})
        rows = read_rows(content, columns(self._bets), order)
        self._rounds = _by_round(rows)

    def __len__(self) -> int:
        return len(self._rounds)

    def __call__(self) -> Iterator[tuple[str, Json]]:
        for round_id, rows in self._rounds.items():
            yield _place(rows), self._record(round_id, rows)

    def _record(self, round_id: str, rows: list[FileRow]) -> Json:
        readers: dict[str, Callable[[FileRow], Any]] = {
            "table": lambda row: row.read("table", self._table),
            "dealer": lambda row: row.read("dealer", self._dealer),
            "at": lambda row: row.moment("at", "time"),
            "game": lambda row: row.read("game", self._game),
            "rules": lambda row: row.read("rules", _settings),
            "dice": lambda row: row.read("dice", _dice),
            "meter": partial(_amount, "meter"),
        }
        record = {"id": round_id} | {name: _agreed(rows, name, r) for name, r in readers.items()}
        for bet in self._bets:
            if meter := _agreed(rows, f"meter.{bet}", partial(_amount, f"meter.{bet}")):
                record.setdefault("meters", {})[bet] = meter
        if reason := _agreed(rows, "reason", lambda row: row.text("reason")):
            record["irregularities"] = [{"reason": DIFFERS, "note": reason}]
        try:
            rules = self._rules_for(record)
        except BadInput as error:
            raise error.at(_place(rows)) from None
        if rules and record["game"] in (None, rules.name):
            record |= {"game": rules.name, "rule_set": rules.to_json()}
        return record | _positions(rows)

    def _rules_for(self, record: Json) -> RuleSet | None:
        """A slip is played by the rules that its table had then, unless it names another game."""
        if not (record["table"] and record["at"]):
            return None
        if booked := round_ids.find(record["id"], record["table"]):
            return stored_rules(booked.rules_id)
        if steps := whole_rounds.tablet_steps(record["id"]):
            return play.rules_dealt_by(steps)
        return self._past.at(record["table"], whole_rounds.aware(record["at"]))


def _amount(column: str, row: FileRow) -> str | None:
    cents = row.cents(column)
    return None if cents is None else money.plain(cents)


def _by_round(rows: list[FileRow]) -> dict[str, list[FileRow]]:
    """By each round's id. A row with none belongs to the round above it."""
    rounds: dict[str, list[FileRow]] = {}
    spelt: dict[str, str] = {}
    round_id = None
    for row in rows:
        if typed := row.text("id"):
            round_id = spelt.setdefault(round_ids.key(typed), typed)
        if round_id is None:
            raise row.fault("cell-empty", "id", "is empty: give the round's id from its slip")
        rounds.setdefault(round_id, []).append(row)
        if len(rounds[round_id]) > MAX_ROWS:
            raise row.fault(
                "too-many-rows", "id", f"{quote(round_id)} has too many rows to be one round"
            )
    return rounds


def _positions(rows: list[FileRow]) -> Json:
    """The bank, the hands, and the round's void, which is written on the bank's row."""
    every = [(row, positions.read_pile(row)) for row in rows]
    read = [(row, pile) for row, pile in every if not positions.is_behind(pile)]
    if len(read) > MAX_POSITIONS:
        row = read[MAX_POSITIONS][0]
        raise row.fault("too-many-rows", "id", "the round has more rows than a table has seats")
    banks = [(row, pile) for row, pile in read if positions.is_marked_bank(pile)] or [
        (row, pile)
        for row, pile in read
        if "wager" not in pile and pile.get("seat", HOUSE if "void" in pile else None) == HOUSE
    ]
    if not banks:
        raise BadInput(
            "bank-row-missing",
            f"{_place(rows)}: the round has no row for the bank: "
            "add one with seat 0, or put yes under bank for the seat that banked",
        )
    (bank_row, bank), *others = banks
    for row, _ in others:
        raise row.fault(
            "bank-row-repeated",
            "bank",
            f"row {bank_row.number} is this round's bank already: check the id",
        )
    banker = positions.as_bank(bank_row, bank)
    hands = [positions.as_hand(row, pile) for row, pile in read if row is not bank_row]
    positions.put_behind([each for each in every if positions.is_behind(each[1])], banker, hands)
    return {"void": bank.get("void"), "bank": banker, "hands": hands}


def _agreed(rows: list[FileRow], name: str, read: Callable[[FileRow], Any]) -> Any:
    """What belongs to the whole round may be on any of its rows, or on all if they agree."""
    given = [(row, value) for row in rows if (value := read(row)) is not None]
    for row, value in given[1:]:
        if value != given[0][1]:
            first = given[0][0]
            raise row.fault(
                "rows-disagree",
                name,
                f"{quote(row.text(name))} differs from {quote(first.text(name))} in row "
                f"{first.number}, of the same round: make them agree, or give this row its own id",
            )
    return given[0][1] if given else None


def _place(rows: list[FileRow]) -> str:
    first, last = rows[0].number, rows[-1].number
    if first == last:
        return f"row {first}"
    if last - first < len(rows):
        return f"rows {first} to {last}"
    return f"rows {', '.join(str(row.number) for row in rows)}"


def _dice(text: str) -> list[int]:
    faces = re.fullmatch(r"\[?([0-9])[ ,;/+-]*([0-9])[ ,;/+-]*([0-9])\]?", text)
    try:
        dice = [int(face) for face in faces.groups()] if faces else [whole_number(text)]
    except BadInput:
        raise BadInput(
            "bad-dice",
            f"{quote(text)} is not dice: write the three faces, as in 3 4 2, or their total",
        ) from None
    check_dice(tuple(dice))
    return dice


def _settings(text: str) -> Json:
    settings: Json = {}
    for pair in filter(str.strip, re.split(r";|,(?![0-9])", text.lower())):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise BadInput(
                "not-a-setting", f"{quote(pair)} is not a setting: write it as in rounding=up-25"
            )
        is_literal = re.fullmatch("true|false|0|[1-9][0-9]{0,8}", value)
        settings[name] = json.loads(value) if is_literal else value
    return settings
