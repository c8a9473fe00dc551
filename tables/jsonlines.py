"""Reads JSON Lines as editors save them: with or without a byte-order mark, in UTF-8 or UTF-16."""

import codecs
import io
from collections.abc import Iterator
from typing import IO

from paigow.documents import MAX_BYTES, Json, load_json
from paigow.errors import BadInput


def lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, numbered. An overlong one is cut just past the limit."""
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
    utf16 = buffered.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    # Undecodable bytes become surrogates, which `parse` refuses for that line alone.
    errors = "replace" if utf16 else "surrogateescape"
    text = io.TextIOWrapper(buffered, "utf-16" if utf16 else "utf-8-sig", errors)
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_BYTES + 1), ""), 1):
            rest = line
            while len(rest) > MAX_BYTES and not rest.endswith("\n"):
                rest = text.readline(MAX_BYTES + 1)
            if line.strip("\ufeff\x1a \t\r\n"):
                yield number, line.lstrip("\ufeff")
    finally:
        # The file is the caller's to close.
        if not buffered.closed:
            text.detach()
            if buffered is not file:
                buffered.detach()


def parse(line: str) -> Json:
    try:
        return load_json(line.encode())
    except UnicodeEncodeError:
        raise BadInput("the text is not UTF-8: save the file as UTF-8") from None


def records(file: IO[bytes]) -> Iterator[tuple[str, Json]]:
    """Each record from the start of the file, with its place, as an import reads them."""
    file.seek(0)
    for number, line in lines(file):
        try:
            yield f"line {number}", parse(line)
        except BadInput as error:
            raise BadInput(f"line {number}: {error}") from None
