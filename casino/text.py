"""The one place where a user's bytes become text."""

from charset_normalizer import CharsetMatch, from_bytes

from paigow.errors import BadInput

# Left to choose among all encodings, the library reads Muñoz as Muńoz.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def decode(data: bytes) -> CharsetMatch:
    """`str` of it is the text, and its `encoding` reads the rest of a stream that began so."""
    matches = from_bytes(data, cp_isolation=_ENCODINGS)
    if not matches:
        raise BadInput(
            "not-text",
            "this is not text in a known encoding: if it is the right file, save it as UTF-8",
        )
    # They come best first, but in a short file "âˆ’" can score better than the "−" that it is.
    return max(matches, key=lambda match: match.encoding == "utf_8" and match.multi_byte_usage > 0)
