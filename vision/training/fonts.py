"""Debian's fonts. Each was looked at: some that are left out have old-style digits, and
FreeSerifBold swaps clubs and spades."""

from functools import cache
from typing import Final

from PIL import Image, ImageFont

from vision.glyphs import lettered

FOR_RANKS: Final = """
    B612-Bold.otf B612-Regular.otf C059-Bold.otf C059-Roman.otf Caladea-Bold.ttf Caladea-Regular.ttf
    Cantarell-Bold.otf Cantarell-Regular.otf Carlito-Bold.ttf Carlito-Regular.ttf CharisSIL-Bold.ttf
    CharisSIL-Regular.ttf ClearSans-Bold.ttf ClearSans-Medium.ttf Comfortaa-Bold.ttf DejaVuSans.ttf
    DejaVuSans-Bold.ttf DejaVuSerif.ttf DejaVuSerif-Bold.ttf FreeMonoBold.ttf FreeSans.ttf
    FreeSansBold.ttf FreeSerif.ttf FreeSerifBold.ttf Lato-Bold.ttf Lato-Medium.ttf
    LeagueSpartan-Medium.otf LeagueSpartan-SemiBold.otf LiberationSans-Bold.ttf
    LiberationSans-Regular.ttf LiberationSerif-Bold.ttf LinBiolinum_RB.otf LinLibertine_RB.otf
    LinLibertine_RZ.otf LinLibertine_M.otf NimbusMonoPS-Bold.otf NimbusRoman-Bold.otf
    NimbusSansNarrow-Bold.otf NimbusSansNarrow-Regular.otf OldStandard-Bold.ttf
    OpenSans-CondBold.ttf OpenSans-Semibold.ttf Oxygen-Sans-Bold.ttf P052-Bold.otf P052-Roman.otf
    PTF55F.ttf PTF75F.ttf PTN57F.ttf PTN77F.ttf PTS55F.ttf Play-Bold.ttf Play-Regular.ttf
    Quicksand-Bold.ttf Quicksand-Medium.ttf RobotoCondensed-Bold.ttf RobotoCondensed-Regular.ttf
    RobotoSlab-Bold.otf RobotoSlab-Regular.otf STIXGeneral-Bold.otf URWBookman-Demi.otf
    URWBookman-Light.otf URWGothic-Book.otf URWGothic-Demi.otf cmunbx.ttf cmunrb.ttf cmunssdc.ttf
    cmuntb.ttf cmuntt.ttf
""".split()  # noqa: SIM905
FOR_SUITS: Final = """
    C059-Roman.otf ClearSans-Regular.ttf DejaVuSans.ttf DejaVuSansMono.ttf DejaVuSerif.ttf
    FreeMono.ttf FreeSans.ttf FreeSerif.ttf Go-Regular.ttf LiberationSans-Regular.ttf
    LinLibertine_R.otf NimbusSans-Regular.otf PTM55F.ttf STIXGeneral-Regular.otf Symbola_hint.ttf
""".split()  # noqa: SIM905


@cache
def font(name: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(name, 96, layout_engine=ImageFont.Layout.BASIC)


@cache
def glyph(text: str, name: str, thicken: int = 0) -> Image.Image:
    return lettered(text, font(name), thicken)
