from typing import Any

from casino import house
from casino.commands import ChungCommand
from casino.house import Use
from integrity import rebuilding
from integrity.verify.report import counted


class Command(ChungCommand):
    help = "Makes seats, hands, wagers and bank turns again from history. Stop the server first."
    use = Use.NONE

    def handle(self, *args: Any, **options: Any) -> None:
        house.require()
        with house.in_use(alone=True):
            house.ready_database()
            rounds = rebuilding.rebuild()
        self.stdout.write(f"Rebuilt from {counted(rounds, 'round')}. Now run verify.")
