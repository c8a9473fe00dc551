"""An import's records in the house's database, where a backup and any other process find them."""

import json
import zlib
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Final

from casino.db import locks
from tables.imports.spool import Stored
from tables.models import Import, ImportPart

_RECORDS_A_PART: Final = 250


def store(of: Import, records: Iterator[Stored]) -> None:
    start = 0
    while some := list(islice(records, _RECORDS_A_PART)):
        content = zlib.compress(json.dumps(some, default=str).encode(), 1)
        with locks.background_transaction():
            ImportPart.objects.create(of=of, start=start, end=start + len(some), content=content)
        start += len(some)


def read(of: Import) -> Iterator[tuple[int, Stored]]:
    """Those that are not yet dealt with, each with its position."""
    position = of.position
    while part := of.parts.filter(end__gt=position).order_by("start").first():
        records = json.loads(zlib.decompress(part.content))
        for number, (place, round_id, table, day, text) in enumerate(records, part.start):
            if number >= position:
                yield number, Stored(place, round_id, table, date.fromisoformat(day), text)
        position = part.end
