import struct
import zlib
from io import BytesIO
from random import Random

import pytest
from PIL import ExifTags, Image

from paigow.errors import BadInput
from tests.refusals import refused
from vision.pictures import FORMATS, MAX_BYTES, check_picture, open_picture

NOISE = Image.frombytes("RGB", (60, 40), Random(0).randbytes(60 * 40 * 3))


def saved(picture, kind, **options):
    file = BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def png_claiming(width, height):
    data = saved(NOISE, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_comes_the_way_up_that_its_camera_was_held(kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert open_picture(saved(NOISE, kind)).size == (60, 40)
    assert open_picture(saved(NOISE, kind, exif=exif)).size == (40, 60)


@pytest.mark.parametrize(
    ("mode", "kind"), [("L", "JPEG"), ("CMYK", "JPEG"), ("P", "PNG"), ("RGBA", "WEBP")]
)
def test_any_colour_mode_comes_as_rgb(mode, kind):
    assert open_picture(saved(NOISE.convert(mode), kind)).mode == "RGB"


@pytest.mark.parametrize("function", [check_picture, open_picture])
@pytest.mark.parametrize(
    ("code", "make"),
    [
        ("not-a-picture", lambda: b""),
        ("not-a-picture", lambda: b"<svg/>"),
        ("not-a-picture", lambda: saved(NOISE, "GIF")),
        ("picture-too-large", lambda: saved(NOISE, "PNG").ljust(MAX_BYTES + 1)),
        ("too-many-pixels", lambda: png_claiming(4001, 4000)),
        ("too-many-pixels", lambda: png_claiming(60_000, 60_000)),
    ],
)
def test_a_bad_header_is_refused_with_its_cause(function, code, make):
    with refused(code):
        function(make())


@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_cut_short_is_refused(kind):
    data = saved(NOISE, kind)
    with refused("damaged-picture"):
        open_picture(data[: len(data) * 3 // 4])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", FORMATS)
def test_any_damage_gives_a_picture_or_a_refusal(kind):
    rng, outcomes = Random(kind), set()
    for _ in range(100):
        data = bytearray(saved(NOISE, kind))
        data[rng.randrange(200)] = rng.randrange(256)
        try:
            outcomes.add(open_picture(bytes(data)).mode)
        except BadInput:
            outcomes.add("refused")
    assert outcomes - {"RGB"} == {"refused"}
