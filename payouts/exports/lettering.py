"""Anyone's text, in fonts that have its letters.

Helvetica stops at Western Europe. Noto Sans has the rest of Latin, Greek and Cyrillic, and goes
into the PDF with them. Chinese, Japanese and Korean use the fonts that PDF readers supply.
"""

import io
import threading
import unicodedata
from itertools import groupby
from typing import Any
from xml.sax.saxutils import escape

import pymupdf_fonts
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

PLAIN, BOLD = "Helvetica", "Helvetica-Bold"
# Each with a character set that it is known to cover.
_ASIAN = {"STSong-Light": "gbk", "HYGothic-Medium": "cp949", "HeiseiKakuGo-W5": "cp932"}
# Noto Sans has these letters, but ReportLab would not join them.
_DEVANAGARI = range(0x900, 0x980)


class _SharedFont(TTFont):
    """ReportLab cuts each document's subset through one cursor, so threads must take turns."""

    _turn = threading.Lock()

    def addObjects(self, doc: Any) -> None:
        with self._turn:
            super().addObjects(doc)


_NOTO = _SharedFont("NotoSans", io.BytesIO(pymupdf_fonts.myfont("notos")))
for _font in (_NOTO, *map(UnicodeCIDFont, _ASIAN)):
    pdfmetrics.registerFont(_font)


def printable(text: str) -> str:
    """A letter that no font has is given by its number, as in [U+0E2A], and never dropped."""
    # Helvetica has no minus sign.
    text = " ".join(unicodedata.normalize("NFC", text).replace("−", "-").split())
    return "".join(char if _font_of(char) else f"[U+{ord(char):04X}]" for char in text)


def runs(text: str, usual: str = PLAIN) -> list[tuple[str, str]]:
    """Each font, with its stretch of the text. No Latin name changes face in the middle."""
    text = printable(text)
    if _encodes(text, "cp1252"):
        return [(usual, text)]
    return [(font, "".join(chars)) for font, chars in groupby(text, _font_of)]


def markup(text: str, usual: str = PLAIN) -> str:
    """For a paragraph."""
    return "".join(f'<font name="{font}">{escape(run)}</font>' for font, run in runs(text, usual))


def width(text: str, size: float) -> float:
    """The most that it takes, in plain or bold."""
    return sum(pdfmetrics.stringWidth(run, font, size) for font, run in runs(text, BOLD))


def _font_of(char: str) -> str:
    """Empty if no font has it."""
    face: Any = _NOTO.face
    if not char.isprintable() or ord(char) in _DEVANAGARI:
        return ""
    if ord(char) in face.charToGlyph:
        return _NOTO.fontName
    return next((font for font, charset in _ASIAN.items() if _encodes(char, charset)), "")


def _encodes(text: str, charset: str) -> bool:
    try:
        text.encode(charset)
    except UnicodeEncodeError:
        return False
    return True
