from typing import Any

from django.conf import settings

from casino.commands import ChungCommand
from casino.house import Use
from demo import house
from paigow.errors import BadInput


class Command(ChungCommand):
    help = "Fills the demo's own database, the first time, and prints its sign-ins."

    def use_with(self, options: dict[str, Any]) -> Use:
        return Use.MAKES if settings.CHUNG_DEMO else Use.NONE

    def handle(self, **options: Any) -> None:
        if not settings.CHUNG_DEMO:
            raise BadInput(
                "demo-needs-own-data", "the demo never mixes with real books: run serve --demo"
            )
        if not house.exists():
            self.stderr.write("Dealing a few days of play for the demo…", lambda text: text)
            house.build()
        self.stdout.write(house.sign_ins())
