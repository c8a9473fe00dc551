from argparse import ArgumentParser
from typing import Any
from zoneinfo import available_timezones

from casino import house, time_zone
from casino.commands import ChungCommand
from casino.db import locks
from casino.history import change_log
from casino.history.models import Change
from casino.house import Use
from casino.models import Clock
from paigow.errors import BadInput, quote


class Command(ChungCommand):
    help = "Changes the house's time zone, for rounds from now on. Stop the server first."
    # Opening the house would refuse the new zone.
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("zone", metavar="ZONE", help="such as America/Los_Angeles")

    def handle(self, *, zone: str, **options: Any) -> None:
        if zone not in available_timezones():
            raise BadInput(
                "unknown-zone", f"{quote(zone)} is not a time zone such as America/Los_Angeles"
            )
        house.require()
        with house.in_use(alone=True):
            house.ready_database()
            with locks.locked_transaction():
                said = change_log.differences(
                    {"Time zone": time_zone.stored() or ""}, {"Time zone": zone}
                )
                Clock.objects.update_or_create(pk=1, defaults={"time_zone": zone})
                change_log.record(change_log.COMMAND_LINE, Change.Of.PROPERTY, "", *said)
        self.stdout.write(f"The house keeps {zone} time. Booked rounds keep their day and shift.")
