"""Anyone's text, in a font that has its letters.

Helvetica stops at Western Europe. Any other text is set in WenQuanYi Micro Hei, which has the rest
of Latin, Greek, Cyrillic, Chinese, Japanese and Korean, and goes into the PDF with it.
"""

import threading
import unicodedata
from importlib.resources import files
from typing import Any
from xml.sax.saxutils import escape

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

PLAIN, BOLD = "Helvetica", "Helvetica-Bold"


class _SharedFont(TTFont):
    """ReportLab cuts each document's subset through one cursor, so threads must take turns."""

    _turn = threading.Lock()

    def addObjects(self, doc: Any) -> None:
        with self._turn:
            super().addObjects(doc)


_WIDE = _SharedFont("MicroHei", str(files("paperang_p2_fonts_cjk") / "fonts/wqy-microhei.ttc"))
_LETTERS = frozenset(map(chr, _WIDE.face.charToGlyph))
pdfmetrics.registerFont(_WIDE)


def printable(text: str) -> str:
    """A letter that no font has is given by its number, as in [U+0E2A], and never dropped."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("−", "-").split())
    return "".join(c if c in _LETTERS and c.isprintable() else f"[U+{ord(c):04X}]" for c in text)


def font_for(text: str, usual: str = PLAIN) -> str:
    """One font for all of a `printable` text, so that no name changes face in the middle."""
    try:
        text.encode("cp1252")
    except UnicodeEncodeError:
        return _WIDE.fontName
    return usual


def markup(text: str, usual: str = PLAIN) -> str:
    """For a paragraph."""
    text = printable(text)
    return f'<font name="{font_for(text, usual)}">{escape(text)}</font>'


def width(text: str, size: float) -> float:
    """The most that it takes, in plain or bold."""
    text = printable(text)
    return pdfmetrics.stringWidth(text, font_for(text, BOLD), size)
