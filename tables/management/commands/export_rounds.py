import json
from argparse import ArgumentParser
from datetime import date
from typing import Any

from casino.commands import ChungCommand, day
from casino.house import Use
from paigow.errors import BadInput
from tables.models import Round
from tables.rounds import records


class Command(ChungCommand):
    help = "Writes the rounds booked on these gaming days, a record a line."
    use = Use.READS

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--from", dest="first", type=day, required=True, metavar="DAY")
        parser.add_argument("--to", dest="last", type=day, required=True, metavar="DAY")

    def handle(self, *, first: date, last: date, **options: Any) -> None:
        if first > last:
            raise BadInput("bad-option", f"--from {first} is after --to {last}")
        rounds = Round.objects.filter(day__range=(first, last)).order_by("at", "id")
        for round in records.with_history(rounds).iterator(chunk_size=100):
            self.stdout.write(json.dumps(records.full_json(round)))
