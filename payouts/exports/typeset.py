"""Reads printouts as JSON on standard input, and writes their PDF to standard output.

It is a process of its own because Typst takes about 100 MB for each 1,000 rows and does not give
it back. A server that tables depend on must not hold that, or be killed for it.
"""

import sys
from pathlib import Path

import manimgx_fonts
import manimgx_fonts_cjk
import typst

if __name__ == "__main__":
    # Only these Noto fonts, so that a report looks the same from every server.
    folders = [*manimgx_fonts.__path__, *manimgx_fonts_cjk.__path__]
    fonts = typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=folders
    )
    layout, inputs = Path(__file__).with_name("printout.typ"), {"printouts": sys.stdin.read()}
    sys.stdout.buffer.write(
        typst.compile(layout, font_paths=fonts, sys_inputs=inputs, pdf_tags=False)
    )
