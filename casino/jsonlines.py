"""Reads JSON Lines as editors save them: with or without a byte-order mark, in UTF-8 or UTF-16."""

import io
from collections.abc import Iterator
from typing import IO

from casino.text import decode
from paigow.documents import MAX_BYTES, Json, load_json
from paigow.errors import BadInput

MAX_BLANK_LINES = 10_000  # in a row


def lines(file: IO[bytes]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, numbered. An overlong one is cut just past the limit."""
    buffered = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
    # A pipe cannot be read to its end first, and a file may be of any size.
    encoding = decode(buffered.peek(16)[:16]).encoding
    # Undecodable bytes become surrogates, which `parse` refuses for that line alone.
    text = io.TextIOWrapper(buffered, encoding, "surrogateescape")
    last = 0
    try:
        for number, line in enumerate(iter(lambda: text.readline(MAX_BYTES + 1), ""), 1):
            rest = line
            while len(rest) > MAX_BYTES and not rest.endswith("\n"):
                rest = text.readline(MAX_BYTES + 1)
            if line.strip("\ufeff\x1a \t\r\n"):
                last = number
                yield number, line.lstrip("\ufeff")
            elif number - last > MAX_BLANK_LINES:
                raise BadInput(
                    "too-many-lines",
                    f"line {number}: is over the limit of {MAX_BLANK_LINES:,} blank lines",
                )
    except UnicodeError:
        raise BadInput("not-text", "the text is damaged: save the file as UTF-8") from None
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
        raise BadInput("not-text", "the text is not UTF-8: save the file as UTF-8") from None
    except BadInput as error:
        # An array, or a record laid out over several lines, is the usual cause.
        text = line.strip()
        if len(line) <= MAX_BYTES and (text.startswith("[") or text.endswith(("{", "[", ","))):
            raise BadInput(
                "not-json",
                f"{error}: write each record whole on its own line, with no [ ] or commas between",
            ) from None
        raise


def records(file: IO[bytes]) -> Iterator[tuple[str, Json]]:
    """Each record from the start of the file, with its place, as an import reads them."""
    file.seek(0)
    for number, line in lines(file):
        try:
            yield f"line {number}", parse(line)
        except BadInput as error:
            raise error.at(f"line {number}") from None
