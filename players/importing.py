"""Reads players from a spreadsheet: a row for each card."""

from typing import IO

from casino.spreadsheet import limits
from casino.spreadsheet.header import FileColumn
from casino.spreadsheet.sheet import read_rows
from casino.spreadsheet.writing import as_csv
from paigow.errors import BadInput
from players import cards
from players.cards import Details
from players.models import folded

COLUMNS = (
    FileColumn("card", "code", required=True, also=("card number", "card no", "player id")),
    FileColumn("name", required=True, also=("player name", "full name")),
    FileColumn("barred", "code", also=("banned", "excluded")),
)
MAX_NAME = 80


def template() -> str:
    return as_csv([[column.name for column in COLUMNS], ["# Example 4107", "A Player", "no"]])


def read(file: IO[bytes]) -> list[Details]:
    """Checks every row. It writes nothing, and raises BadInput at the first fault."""
    people: dict[str, tuple[int, Details]] = {}
    for row in read_rows(limits.read_whole(file), COLUMNS):
        card, name = row.read("card", cards.card_number), row.text("name")
        if not (card and name):
            empty = "name" if card else "card"
            raise row.fault("cell-empty", empty, "is empty: fill it in, or remove the row")
        if len(name) > MAX_NAME:
            raise row.fault("cell-too-long", "name", f"is over the limit of {MAX_NAME} characters")
        details = Details(card, name, row.flag("barred"))
        first, earlier = people.setdefault(folded(card), (row.number, details))
        if earlier[1:] != details[1:]:
            raise row.fault("card-taken", "card", f"row {first} gives this card other details")
    if not people:
        raise BadInput("file-empty", "the file has no players: fill in a row for each card")
    return [details for _, details in people.values()]


def save(people: list[Details], by: str) -> int:
    """How many were new or different. It saves them in parts, so that no dealer waits for it."""
    starts = range(0, len(people), cards.AT_ONCE)
    return sum(len(cards.save(people[n : n + cards.AT_ONCE], by, "Imported")) for n in starts)
