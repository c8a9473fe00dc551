from argparse import ArgumentParser
from typing import Any
from zoneinfo import available_timezones

from casino import house, locks, time_zone
from casino.commands import ChungCommand
from casino.house import Use
from casino.models import Clock
from paigow.errors import BadInput, quote
from tables.manage import log
from tables.manage.models import Change


class Command(ChungCommand):
    help = "Changes the house's time zone, for rounds from now on. Stop the server first."
    # Opening the house would refuse the new zone.
    use = Use.NONE

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("zone", metavar="ZONE", help="such as America/Los_Angeles")

    def handle(self, *, zone: str, **options: Any) -> None:
        if zone not in available_timezones():
            raise BadInput(f"{quote(zone)} is not a time zone such as America/Los_Angeles")
        house.require()
        with house.in_use(alone=True):
            house.ready_database()
            with locks.command():
                said = log.differences({"Time zone": time_zone.stored() or ""}, {"Time zone": zone})
                Clock.objects.update_or_create(pk=1, defaults={"time_zone": zone})
                log.record(log.COMMAND_LINE, Change.Of.PROPERTY, "", *said)
        self.stdout.write(f"The house keeps {zone} time. Booked rounds keep their day and shift.")
