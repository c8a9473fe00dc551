"""The columns of a file of rounds. They are named as the round record's fields."""

from collections.abc import Iterable

from casino import house
from casino.spreadsheet.header import FileColumn
from casino.spreadsheet.writing import as_csv
from tables.models import Table

_FIXED = (
    FileColumn("id", "label", required=True, also=("round", "round id")),
    FileColumn("table", "label", required=True),
    FileColumn("dealer", "label", required=True),
    FileColumn("at", "date", required=True, also=("date", "date time", "timestamp")),
    FileColumn("time", "time"),
    FileColumn("game", "code"),
    FileColumn("rules"),
    FileColumn("dice", "code"),
    FileColumn("meter", "amount"),
    FileColumn("seat", "label", required=True),
    FileColumn("bank", "code", also=("banker", "is bank")),
    FileColumn("player", "code"),
    FileColumn("wager", "amount", required=True, also=("bet",)),
    FileColumn("low", also=("low hand",)),
    FileColumn("high", also=("high hand",)),
    FileColumn("cards"),
    FileColumn("house_way", "code"),
    FileColumn("declared", also=("outcome",)),
    FileColumn("paid", "amount"),
    FileColumn("commission_taken", "amount"),
    FileColumn("fee_taken", "amount"),
    FileColumn("envy_paid", "amount"),
    FileColumn("void"),
    FileColumn("co_bank", "code"),
    FileColumn("stake", "amount"),
    FileColumn("behind", "code", also=("backline", "backer")),
    FileColumn("tip", "code", also=("toke", "for dealer", "dealer's bet")),
    FileColumn("prepaid", "code"),
    FileColumn("dragon_of", "code"),
    FileColumn("second_of", "code"),
    FileColumn("first_three"),
    FileColumn("reason"),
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


def columns(bets: Iterable[str]) -> list[FileColumn]:
    """Every column, with a stake, a payment and a meter for each of these side bets."""
    side = [
        column
        for bet in bets
        for column in (
            FileColumn(f"side.{bet}", "amount", also=(bet,)),
            FileColumn(f"side_paid.{bet}", "amount", also=(f"{bet} paid",)),
            FileColumn(f"meter.{bet}", "amount", also=(f"{bet} meter",)),
        )
    ]
    # The fixed columns come last, so a side bet cannot take over one's name.
    return [*side, *_FIXED]


def template() -> str:
    """A file to fill in, with the side bets that the house's tables offer."""
    tables = Table.objects.filter(is_active=True) if house.exists() else ()
    bets = sorted({bet for table in tables for bet in table.rule_set.bets})
    names = [column.name for column in _FIXED if column.name not in _RARE]
    for after, prefix in (("wager", "side"), ("fee_taken", "side_paid")):
        place = names.index(after) + 1
        names[place:place] = [f"{prefix}.{bet}" for bet in bets]
    later_meters = sorted({bet for table in tables for bet in list(table.rule_set.meters)[1:]})
    place = names.index("meter") + 1
    names[place:place] = [f"meter.{bet}" for bet in later_meters]
    return as_csv([names, *([row.get(name, "") for name in names] for row in _EXAMPLES)])
