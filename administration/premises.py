"""Changes to tables and to the property. Each is logged in the transaction that makes it."""

from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.models import House, Staff
from casino.seen import check
from paigow.errors import Conflict
from paigow.money import dollars
from paigow.rules import RuleSet
from tables.live import play
from tables.models import Table

# What the property's form sets. The house's other columns must stay as they are stored.
_HOUSE_SETTINGS = (
    "name",
    "day_starts",
    "shifts",
    "chip_counts",
    "cage_steps",
    "variance_threshold_cents",
    "picture_days",
)


def add_table(by: Staff, code: str, name: str, rules: RuleSet, depth: str) -> None:
    with locks.locked_transaction(code):
        # T1 and t1 have different locks, and only one of them may be added.
        locks.hold_property()
        play.create_table(code, rules, by.username, name=name, depth=depth)
        what = f"Added with {rules.title} (version {rules.digest[:8]}), at {depth} depth."
        change_log.record(by.username, Change.Of.TABLE, code, what)


def change_table(
    by: Staff, code: str, name: str, depth: str, is_active: bool, seen: str | None = None
) -> None:
    with locks.locked_transaction(code):
        before = Table.objects.get(code=code)
        check(seen, table_settings(before), f"Table {code}")
        stage = play.felt_of(before).stage
        if before.is_active and not is_active and stage != "bets":
            state = "awaits payment" if stage == "settled" else "is being dealt"
            raise Conflict(
                "round-in-play",
                f"Round {before.round_id} {state}. "
                "The dealer must finish it before the table goes out of service.",
            )
        after = play.change_table(code, by.username, name=name, depth=depth, is_active=is_active)
        said = change_log.differences(table_settings(before), table_settings(after))
        change_log.record(by.username, Change.Of.TABLE, code, *said)


def change_house(by: Staff, house: House, seen: str | None = None) -> None:
    with locks.locked_transaction():
        locks.hold_property()
        stored = House.get()
        before = house_settings(stored)
        check(seen, before, "The property")
        for name in _HOUSE_SETTINGS:
            setattr(stored, name, getattr(house, name))
        stored.save()
        said = change_log.differences(before, house_settings(stored))
        change_log.record(by.username, Change.Of.PROPERTY, "", *said)


def shifts_in_order(house: House) -> list[tuple[str, str]]:
    return sorted(house.shifts.items(), key=lambda shift: shift[1])


def table_settings(table: Table) -> dict[str, str]:
    return {
        "Name": table.name,
        "Capture depth": table.depth,
        "In service": "yes" if table.is_active else "no",
    }


def house_settings(house: House) -> dict[str, str]:
    return {
        "Name": house.name,
        "Gaming day starts": f"{house.day_starts:02d}:00",
        "Shifts": ", ".join(f"{name} {start}" for name, start in shifts_in_order(house)),
        "Chip counts": "on" if house.chip_counts else "off",
        "The cage's steps": "on" if house.cage_steps else "off",
        "Variance threshold": dollars(house.variance_threshold_cents),
        "Days that pictures are kept": str(house.picture_days),
    }
