"""Tells a file of JSON Lines from a CSV file by what is in it, and opens either for import."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from casino.spreadsheet import text
from casino.spreadsheet.dates import Order
from tables import jsonlines
from tables.imports import Source
from tables.paper.rounds import PaperRounds

_JSON = re.compile(r'^[\s\[]*\{\s*["}]|\A\s*\{|\A\s*\Z', re.MULTILINE)


@contextmanager
def open_rounds(file: IO[bytes], order: Order | None = None) -> Iterator[Source]:
    head = file.read(text.HEAD_BYTES)
    text.refuse_other_formats(head)
    is_json = _JSON.search(head[:4096].decode(text.evident_encoding(head) or "utf-8", "replace"))
    # An export of any size must come back in, so JSON Lines is limited only by the record.
    with text.private_copy(file, None if is_json else text.MAX_BYTES, head) as copy:
        yield (lambda: jsonlines.records(copy)) if is_json else PaperRounds(copy, order)
