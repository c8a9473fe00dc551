from typing import Any

from django.conf import settings

from casino.commands import ChungCommand
from casino.house import Use
from paigow.errors import BadInput
from tables.demo import casino


class Command(ChungCommand):
    help = "Fills the demo's own database, the first time, and prints its sign-ins."

    def use_with(self, options: dict[str, Any]) -> Use:
        return Use.MAKES if settings.CHUNG_DEMO else Use.NONE

    def handle(self, **options: Any) -> None:
        if not settings.CHUNG_DEMO:
            raise BadInput("the demo never mixes with real books: run serve --demo")
        if not casino.exists():
            self.stderr.write("Dealing a few days of play for the demo…", lambda text: text)
            casino.build()
        self.stdout.write(casino.sign_ins())
