"""Tells JSON Lines from a spreadsheet by what is in the file, and opens either for import."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from casino import jsonlines
from casino.spreadsheet import limits, workbook
from casino.spreadsheet.dates import Order
from tables.imports.importer import Source
from tables.imports.spreadsheet_rounds import SpreadsheetRounds

# Matched with zeros and other bytes that are not ASCII left out, so in any encoding.
_JSON = re.compile(rb'^[\s\[]*\{\s*["}]|\A\s*\{(?!\\rtf)', re.MULTILINE)


@contextmanager
def open_rounds(file: IO[bytes], order: Order | None = None) -> Iterator[Source]:
    head = file.read(4096)
    plain = re.sub(rb"[^\x01-\x7f]", b"", head)
    if head.startswith(workbook.SIGNATURE) or not _JSON.search(plain):
        yield SpreadsheetRounds(limits.read_whole(file, head), order)
        return
    # An export of any size must come back in. The copy cannot change between check and booking.
    with tempfile.TemporaryFile() as copy:
        copy.write(head)
        shutil.copyfileobj(file, copy)
        yield lambda: jsonlines.records(copy)
