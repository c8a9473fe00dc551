"""The columns of a file of rounds. They are named as the round record's fields."""

from collections.abc import Iterable

from casino.spreadsheet.header import Column
from casino.spreadsheet.writing import as_csv
from tables.models import Table

_FIXED = (
    Column("id", "label", required=True, also=("round", "round id")),
    Column("table", "label", required=True),
    Column("dealer", "label", required=True),
    Column("at", "date", required=True, also=("date", "date time", "timestamp")),
    Column("time", "time"),
    Column("game", "code"),
    Column("rules"),
    Column("dice", "code"),
    Column("meter", "amount"),
    Column("seat", "label", required=True),
    Column("bank", "code", also=("banker", "is bank")),
    Column("player", "code"),
    Column("wager", "amount", required=True, also=("bet",)),
    Column("low", also=("low hand",)),
    Column("high", also=("high hand",)),
    Column("cards"),
    Column("house_way", "code"),
    Column("declared", also=("outcome",)),
    Column("paid", "amount"),
    Column("commission_taken", "amount"),
    Column("fee_taken", "amount"),
    Column("envy_paid", "amount"),
    Column("void"),
    Column("co_bank", "code"),
    Column("stake", "amount"),
    Column("dragon_of", "code"),
    Column("second_of", "code"),
    Column("first_three"),
    Column("reason"),
)
_RARE = ("time", "rules", "cards", "second_of")

# The importer skips rows that start with "# Example", so these can stay in the file.
_EXAMPLES = (
    {"id": "# These rows are skipped. Seat 1 wins $13, and seat 4's push is declared."},
    {"id": "# Example T1-0042", "table": "T1", "dealer": "dealer1", "at": "2026-03-14 21:05"}
    | {"dice": "3 4 2", "seat": "0", "bank": "yes", "low": "Kd 9c", "high": "As 7h 5s 3d 2c"},
    {
        "id": "# Example T1-0042",
        "seat": "1",
        "wager": "13.00",
        "low": "Ah Qs",
        "high": "8s 8h 8c 4d 2d",
    },
    {"id": "# Example T1-0042", "seat": "4", "wager": "25.00", "declared": "push"},
)


def columns(bets: Iterable[str]) -> list[Column]:
    """Every column, with a stake and a payment for each of these side bets."""
    side = [
        column
        for bet in bets
        for column in (
            Column(f"side.{bet}", "amount", also=(bet,)),
            Column(f"side_paid.{bet}", "amount", also=(f"{bet} paid",)),
        )
    ]
    # The fixed columns come last, so a side bet cannot take over one's name.
    return [*side, *_FIXED]


def template() -> str:
    """A file to fill in, with the side bets that the house's tables offer."""
    tables = Table.objects.filter(is_active=True)
    bets = sorted({bet for table in tables for bet in table.rule_set.bets})
    names = [column.name for column in _FIXED if column.name not in _RARE]
    for after, prefix in (("wager", "side"), ("fee_taken", "side_paid")):
        place = names.index(after) + 1
        names[place:place] = [f"{prefix}.{bet}" for bet in bets]
    return as_csv([names, *([row.get(name, "") for name in names] for row in _EXAMPLES)])
