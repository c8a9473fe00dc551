"""How large a file may be."""

from typing import IO

from paigow.errors import BadInput

MEGABYTE = 1024 * 1024
MAX_BYTES = 20 * MEGABYTE
MAX_UPLOAD_BYTES = 4096 * MEGABYTE  # only JSON Lines can be larger than MAX_BYTES
MAX_UNPACKED_BYTES = 200 * MEGABYTE  # of a workbook
MAX_ROWS = 200_000  # that are not blank
MAX_LINES = 1024 * 1024  # blank ones too: all that a spreadsheet can hold
MAX_COLUMNS = 200
MAX_CELL = 500


def too_large(limit: int) -> BadInput:
    return BadInput(
        "file-too-large",
        f"the file is over the limit of {limit // MEGABYTE:,} MB: split it in parts",
    )


def too_many_lines() -> BadInput:
    return BadInput(
        "too-many-lines",
        f"the file is over the limit of {MAX_LINES:,} lines: remove the blank ones",
    )


def read_whole(file: IO[bytes], head: bytes = b"") -> bytes:
    """`head` is whatever has been read from the file already."""
    content = head + file.read(MAX_BYTES + 1 - len(head))
    if len(content) > MAX_BYTES:
        raise too_large(MAX_BYTES)
    return content
