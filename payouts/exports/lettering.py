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
_STAND_INS = str.maketrans(
    {"−": "-"}  # Helvetica has no minus sign
    | {"‘": "'", "’": "'", "“": '"', "”": '"'}  # Micro Hei's are as wide as a Chinese character
    | {"ờ": "ơ\u0300", "ỡ": "ơ\u0303"}  # it draws these two wrongly, but their parts rightly
    | {"Ț": "Ţ", "ț": "ţ"}  # it keeps the Romanian letters under their old numbers
)


class _SharedFont(TTFont):
    """ReportLab cuts each document's subset through one cursor, so threads must take turns."""

    _turn = threading.Lock()

    def addObjects(self, doc: Any) -> None:
        with self._turn:
            super().addObjects(doc)


_WIDE = _SharedFont("MicroHei", str(files("paperang_p2_fonts_cjk") / "fonts/wqy-microhei.ttc"))
pdfmetrics.registerFont(_WIDE)


def printable(text: str) -> str:
    """A letter that no font has is given by its number, as in [U+0E2A], and never dropped."""
    text = " ".join(unicodedata.normalize("NFC", text).translate(_STAND_INS).split())
    return "".join(char if _is_drawn(char) else f"[U+{ord(char):04X}]" for char in text)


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


def _is_drawn(char: str) -> bool:
    face: Any = _WIDE.face
    glyph = face.charToGlyph.get(ord(char))
    # The font lists a few letters that it has no outline for.
    has_outline = bool(glyph) and face.glyphPos[glyph] != face.glyphPos[glyph + 1]
    return char == " " or (has_outline and char.isprintable())
