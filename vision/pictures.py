"""Opens a picture that somebody sent."""

from io import BytesIO
from typing import Final

from PIL import Image, ImageOps, UnidentifiedImageError

from paigow.errors import BadInput

MAX_BYTES: Final = 8_000_000
MAX_PIXELS: Final = 16_000_000
FORMATS: Final = ("JPEG", "PNG", "WEBP")


def open_picture(data: bytes) -> Image.Image:
    """The picture in RGB, the way up that its camera was held. Limits come before decoding."""
    if len(data) > MAX_BYTES:
        raise BadInput("picture-too-large", f"A picture may be at most {MAX_BYTES // 10**6} MB")
    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        if picture.width * picture.height <= MAX_PIXELS:
            return ImageOps.exif_transpose(picture).convert("RGB")
    except Image.DecompressionBombError:
        pass  # Pillow's own limit, which is far above ours
    except UnidentifiedImageError:
        raise BadInput("not-a-picture", "This is not a JPEG, PNG or WebP picture") from None
    except Exception as error:  # decoders fail in many ways, and each means the same
        raise BadInput("damaged-picture", "The picture is damaged or cut short") from error
    raise BadInput(
        "too-many-pixels", f"A picture may have at most {MAX_PIXELS // 10**6} million pixels"
    )
