"""Reads JSON Lines as editors save them: with or without a byte-order mark, in UTF-8 or UTF-16."""

import io
from collections.abc import Iterator
from typing import IO

from casino.spreadsheet.text import evident_encoding
from paigow.documents import MAX_BYTES, Json, load_json
from paigow.errors import BadInput


def lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, numbered. An overlong one is cut just past the limit."""
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
    encoding = evident_encoding(buffered.peek(4)[:4]) or "utf-8"
    # Undecodable bytes become surrogates, which `parse` refuses for that line alone.
    errors = "surrogateescape" if encoding.startswith("utf-8") else "replace"
    text = io.TextIOWrapper(buffered, encoding, errors)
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
    except BadInput as error:
        # An array, or a record laid out over several lines, is the usual cause.
        text = line.strip()
        if len(line) <= MAX_BYTES and (text.startswith("[") or text.endswith(("{", "[", ","))):
            raise BadInput(
                f"{error}: write each record whole on its own line, with no [ ] or commas between"
            ) from None
        raise


def records(file: IO[bytes]) -> Iterator[tuple[str, Json]]:
    """Each record from the start of the file, with its place, as an import reads them."""
    file.seek(0)
    for number, line in lines(file):
        try:
            yield f"line {number}", parse(line)
        except BadInput as error:
            raise BadInput(f"line {number}: {error}") from None
