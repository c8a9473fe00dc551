"""Tells JSON Lines from a spreadsheet by what is in the file, and opens either for import."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import IO

from casino import jsonlines
from casino.spreadsheet import limits, workbook
from casino.spreadsheet.dates import Order
from paigow.documents import Json
from tables.imports.checking import Source
from tables.imports.spreadsheet_rounds import SpreadsheetRounds

# Matched with zeros and other bytes that are not ASCII left out, so in any encoding.
_JSON = re.compile(rb'^[\s\[]*\{\s*["}]|\A\s*\{(?!\\rtf)', re.MULTILINE)


@dataclass(frozen=True)
class RoundsFile:
    """A `Source`."""

    read: Source
    digest: str
    size: int  # in rounds; for JSON Lines, in lines

    def __call__(self) -> Iterator[tuple[str, Json]]:
        return iter(self.read())


@contextmanager
def open_rounds(file: IO[bytes], order: Order | None = None) -> Iterator[RoundsFile]:
    head = file.read(4096)
    plain = re.sub(rb"[^\x01-\x7f]", b"", head)
    digest = hashlib.sha256((order or "").encode())
    if head.startswith(workbook.SIGNATURE) or not _JSON.search(plain):
        digest.update(content := limits.read_whole(file, head))
        rounds = SpreadsheetRounds(content, order)
        yield RoundsFile(rounds, digest.hexdigest(), len(rounds))
        return
    with ExitStack() as cleanup:
        # An export of any size must come back in, and a pipe can be read only once.
        copy = None if file.seekable() else cleanup.enter_context(tempfile.TemporaryFile())
        lines = 0
        for piece in chain([head], iter(lambda: file.read(limits.MEGABYTE), b"")):
            digest.update(piece)
            lines += piece.count(b"\n")
            if copy:
                copy.write(piece)
        yield RoundsFile(lambda: jsonlines.records(copy or file), digest.hexdigest(), lines)
