"""What a correction changes in a round's record, field by field."""

from typing import Final, NamedTuple

from paigow.documents import Json
from paigow.record import Record
from pit.replay import position

_LABELS: Final = {
    "side": "bet",
    "side_paid": "paid",
    "declared": "called",
    "paid": "paid, net",
    "dragon_of": "dragon hand of seat",
    "second_of": "second hand of seat",
}


class ChangedField(NamedTuple):
    where: str
    what: str
    before: str
    after: str


def changes(before: Record, after: Record) -> list[ChangedField]:
    was, now = _fields(before), _fields(after)
    rolls = ["-".join(map(str, record.dice or "—")) for record in (before, after)]
    dice = [ChangedField("The round", "dice", *rolls)] if before.dice != after.dice else []
    return dice + [
        ChangedField(
            position(seat), what, *(each.get((seat, what), _absent(what)) for each in (was, now))
        )
        for seat, what in sorted(was | now, key=lambda key: key[0])
        if was.get((seat, what)) != now.get((seat, what))
    ]


def _fields(record: Record) -> dict[tuple[int, str], str]:
    fields = {(record.bank.seat, "holds the bank"): "yes"}
    for pile in record.piles:
        said: Json = pile.to_json()
        said.pop("seat", None)
        for number, each in enumerate(said.pop("behind", ()), 1):
            whose = f"{'backer' if pile is record.bank else 'behind'} {number}"
            said |= {f"{whose}: {name}": value for name, value in each.items()}
        for name, value in said.items():
            label = _LABELS.get(name, name.replace("_", " "))
            if isinstance(value, dict):
                fields |= {(pile.seat, f"{bet} {label}"): amount for bet, amount in value.items()}
            else:
                fields[pile.seat, label] = "yes" if value is True else str(value)
    return fields


def _absent(what: str) -> str:
    return "as due" if "prepaid" not in what and ("paid" in what or "taken" in what) else "—"
