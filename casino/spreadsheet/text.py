"""From a file's bytes to its lines, whichever way it was encoded."""

import codecs
import io
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from paigow.errors import BadInput

MEGABYTE = 1024 * 1024
MAX_BYTES = 20 * MEGABYTE
MAX_LINE = 64 * 1024
HEAD_BYTES = 64 * 1024

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook (XLSX) or another zipped file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (XLS)",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "a compressed file",
    b"{\\rtf": "a rich text document",
}
# No Western European word has such a run, but Chinese or Cyrillic misread as one is little else.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{3}")


def evident_encoding(head: bytes) -> str | None:
    """The encoding that a file's first bytes give away, if they do."""
    for mark, name in _MARKS.items():
        if head.startswith(mark):
            return name
    # With no mark, UTF-16 still shows as a zero beside each plain letter.
    even, odd = head[0:4:2], head[1:4:2]
    if odd == b"\0\0" and all(even):
        return "utf-16-le"
    return "utf-16-be" if even == b"\0\0" and all(odd) else None


def refuse_other_formats(head: bytes) -> None:
    for signature, kind in _NOT_TEXT.items():
        if head.startswith(signature):
            raise BadInput(f"this is {kind}, not CSV: open it, and use Save As to choose CSV")


def too_large(limit: int) -> BadInput:
    return BadInput(f"the file is over the limit of {limit // MEGABYTE} MB: split it in parts")


@contextmanager
def private_copy(source: IO[bytes], limit: int | None, head: bytes = b"") -> Iterator[IO[bytes]]:
    """A copy that can be read twice, and cannot change between a check and a booking.

    `head` is whatever has been read from `source` already.
    """
    with tempfile.TemporaryFile() as copy:
        copy.write(head)
        while chunk := source.read(MEGABYTE):
            copy.write(chunk)
            if limit and copy.tell() > limit:
                raise too_large(limit)
        yield copy


def encoding_of(file: IO[bytes]) -> str:
    file.seek(0)
    head = file.read(8)
    refuse_other_formats(head)
    if evident := evident_encoding(head):
        return evident
    file.seek(0)
    try:
        for _ in codecs.iterdecode(iter(lambda: file.read(HEAD_BYTES), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def lines(file: IO[bytes], encoding: str) -> Iterator[str]:
    """Each line from the start of the file, whatever it ends with."""
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors="replace")
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise BadInput(f"line {number} is over the limit of {MAX_LINE:,} characters")
            if "\0" in line or "\ufffd" in line:
                raise BadInput(
                    f"line {number} holds a character that is not text: save the file as CSV UTF-8"
                )
            if encoding == "cp1252" and _NOT_WESTERN.search(line):
                raise BadInput(
                    f"line {number} has letters in an unknown encoding: save the file as CSV UTF-8"
                )
            yield line
    finally:
        # The file is the caller's to close.
        if not file.closed:
            text.detach()
