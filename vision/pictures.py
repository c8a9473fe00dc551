"""Opens a picture that somebody sent."""

from io import BytesIO
from typing import Final

from PIL import ExifTags, Image, UnidentifiedImageError

from paigow.errors import BadInput

MAX_BYTES: Final = 8_000_000
MAX_PIXELS: Final = 16_000_000
FORMATS: Final = ("JPEG", "PNG", "WEBP")

# What puts a picture upright, by its EXIF orientation.
_UPRIGHT: Final = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def check_picture(data: bytes) -> None:
    """Refuses one that is wrong or cut short, in a small part of the time that opening it takes."""
    picture = _undecoded(data)
    try:
        if picture.draft("L", (1, 1)):  # a JPEG has no checksum, but is quick to decode small
            picture.load()
        else:
            picture.verify()
    except Exception as error:
        raise _damaged() from error


def open_picture(data: bytes) -> Image.Image:
    """The picture in RGB, the way up that its camera was held."""
    picture = _undecoded(data)
    try:
        # Not ImageOps.exif_transpose, which writes every note back and fails on an odd one.
        turn = _UPRIGHT.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
        return _as_seen(picture if turn is None else picture.transpose(turn))
    except Exception as error:  # decoders fail in many ways, and each means the same
        raise _damaged() from error


def upright_size(data: bytes) -> tuple[int, int]:
    """The size that `open_picture` would give."""
    picture = _undecoded(data)
    try:
        on_its_side = picture.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    except Exception as error:
        raise _damaged() from error
    return (picture.height, picture.width) if on_its_side else picture.size


def _as_seen(picture: Image.Image) -> Image.Image:
    """Pillow alone would clip 16-bit grey to white, and show whatever is transparent."""
    if picture.mode.startswith("I"):
        picture = picture.point(lambda shade: shade / 257).convert("L")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "black"), picture.convert("RGBA")
        )
    return picture.convert("RGB")


def _undecoded(data: bytes) -> Image.Image:
    if not data:
        raise BadInput("not-a-picture", "The picture is empty.")
    if len(data) > MAX_BYTES:
        raise BadInput("picture-too-large", f"A picture may be at most {MAX_BYTES // 10**6} MB.")
    try:
        picture = Image.open(BytesIO(data), formats=FORMATS)
        if picture.width * picture.height <= MAX_PIXELS:
            return picture
    except Image.DecompressionBombError:
        pass  # Pillow's own limit, which is far above ours
    except UnidentifiedImageError:
        raise _unidentified(data) from None
    except Exception as error:
        raise _damaged() from error
    raise BadInput(
        "too-many-pixels", f"A picture may have at most {MAX_PIXELS // 10**6} million pixels."
    )


def _unidentified(data: bytes) -> BadInput:
    if data.startswith((b"\xff\xd8\xff", b"\x89PNG")):
        return _damaged()
    if data[4:].startswith((b"ftyphei", b"ftypmif1")):
        return BadInput("not-a-picture", "This is a HEIC picture. Save it as JPEG, PNG or WebP.")
    return BadInput("not-a-picture", "This is not a JPEG, PNG or WebP picture.")


def _damaged() -> BadInput:
    return BadInput("damaged-picture", "The picture is damaged or cut short.")
