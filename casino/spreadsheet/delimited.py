"""The header and the rows of a CSV file, whatever its separator."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from casino.spreadsheet import limits
from casino.spreadsheet.header import SEARCHED_ROWS, FileColumn, Header, Lines, find_header
from casino.text import decode
from paigow.errors import BadInput

_SEPARATORS = ",;\t|"
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a compressed file",
    b"{\\rtf": "a rich text document",
}


def read(content: bytes, columns: Sequence[FileColumn]) -> tuple[Header, Lines]:
    for signature, kind in _NOT_TEXT.items():
        if content.startswith(signature):
            raise BadInput(
                "wrong-file-type", f"this is {kind}: open it, and use Save As to choose XLSX or CSV"
            )
    text = str(decode(content)).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        raise BadInput("file-empty", "the file is empty")
    if text.count("\n") > limits.MAX_LINES:
        raise limits.too_many_lines()
    if odd := re.search("[\0\ufffd]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise BadInput(
            "not-text", f"line {line} holds a character that is not text: save the file as UTF-8"
        )
    top = list(islice(io.StringIO(text), 2 * SEARCHED_ROWS))
    declared = re.match(r'"?sep=([^\w\s"])', text, re.IGNORECASE)
    separators = _SEPARATORS + (declared[1] if declared else "")
    header = find_header({each: _top_rows(top, each) for each in separators}, columns)
    return header, _lines(text, header)


def _top_rows(top: list[str], separator: str) -> Iterator[list[str]]:
    with suppress(csv.Error):
        yield from csv.reader(top, delimiter=separator, skipinitialspace=True)


def _lines(text: str, header: Header) -> Lines:
    separator, number = header.separator, header.row
    source = io.StringIO(re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE))
    try:
        # A title may use quotes as it likes; the rows may not.
        for _ in islice(csv.reader(source, delimiter=separator, skipinitialspace=True), number):
            pass
        for cells in csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True):
            # Two stray quotes make one cell of all the rows between them.
            if any("\n" in c and c.count(separator) >= len(header.titles) - 1 for c in cells):
                raise csv.Error
            number += 1
            if any(cells):
                yield number, cells
    except csv.Error as error:
        if "field limit" in str(error):
            raise BadInput(
                "cell-too-long",
                f"row {number + 1}: a cell is over the limit of {limits.MAX_CELL} characters",
            ) from None
        raise BadInput(
            "quote-not-closed",
            f'row {number + 1}: a quotation mark (") is not closed, or has text after it',
        ) from None
