"""Opens a picture that somebody sent."""

from io import BytesIO
from typing import Final

from PIL import Image, ImageOps, UnidentifiedImageError

from paigow.errors import BadInput

MAX_BYTES: Final = 8_000_000
MAX_PIXELS: Final = 16_000_000
FORMATS: Final = ("JPEG", "PNG", "WEBP")


def check_picture(data: bytes) -> None:
    """Refuses what its header alone shows to be wrong. It decodes nothing, and so is quick."""
    _undecoded(data)


def open_picture(data: bytes) -> Image.Image:
    """The picture in RGB, the way up that its camera was held."""
    picture = _undecoded(data)
    try:
        return ImageOps.exif_transpose(picture).convert("RGB")
    except Exception as error:  # decoders fail in many ways, and each means the same
        raise _damaged() from error


def _undecoded(data: bytes) -> Image.Image:
    if len(data) > MAX_BYTES:
        raise BadInput("picture-too-large", f"A picture may be at most {MAX_BYTES // 10**6} MB")
    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        if picture.width * picture.height <= MAX_PIXELS:
            return picture
    except Image.DecompressionBombError:
        pass  # Pillow's own limit, which is far above ours
    except UnidentifiedImageError:
        raise BadInput("not-a-picture", "This is not a JPEG, PNG or WebP picture") from None
    except Exception as error:
        raise _damaged() from error
    raise BadInput(
        "too-many-pixels", f"A picture may have at most {MAX_PIXELS // 10**6} million pixels"
    )


def _damaged() -> BadInput:
    return BadInput("damaged-picture", "The picture is damaged or cut short")
