import struct
import zlib
from io import BytesIO
from random import Random

import pytest
from PIL import ExifTags, Image, ImageOps

from paigow.errors import BadInput
from tests.refusals import refused
from vision.pictures import FORMATS, MAX_BYTES, check_picture, open_picture, upright_size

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


@pytest.mark.parametrize("orientation", range(10))
def test_every_orientation_is_put_upright_as_pillow_would(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = saved(NOISE, "PNG", exif=exif)
    upright = ImageOps.exif_transpose(Image.open(BytesIO(data)))
    assert open_picture(data).tobytes() == upright.tobytes()
    assert upright_size(data) == upright.size


def test_an_odd_note_beside_the_orientation_is_no_damage():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.XResolution] = 6, 72
    resolution_as_text = exif.tobytes().replace(b"\x01\x1a\x00\x05", b"\x01\x1a\x00\x02")
    assert open_picture(saved(NOISE, "JPEG", exif=resolution_as_text, dpi=(72, 72))).size == (
        40,
        60,
    )


@pytest.mark.parametrize(
    ("mode", "stored", "seen"),
    [
        ("I;16", 100 * 257, (100, 100, 100)),
        ("RGBA", (200, 100, 50, 255), (200, 100, 50)),
        ("RGBA", (200, 100, 50, 0), (0, 0, 0)),
    ],
)
def test_the_reader_sees_what_a_person_would(mode, stored, seen):
    assert open_picture(saved(Image.new(mode, (4, 4), stored), "PNG")).getpixel((0, 0)) == seen


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"", "The picture is empty."),
        (b"\0\0\0\x18ftypheic\0\0\0\0", "This is a HEIC picture. Save it as JPEG, PNG or WebP."),
        (saved(NOISE, "JPEG")[:20], "The picture is damaged or cut short."),
        (saved(NOISE, "PNG")[:10], "The picture is damaged or cut short."),
    ],
    ids=["empty", "HEIC", "JPEG", "PNG"],
)
def test_a_file_that_does_not_open_gets_its_own_cause(data, says):
    with pytest.raises(BadInput) as refusal:
        open_picture(data)
    assert str(refusal.value) == says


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


@pytest.mark.parametrize("function", [check_picture, open_picture])
@pytest.mark.parametrize("kind", FORMATS)
def test_a_picture_cut_short_is_refused(function, kind):
    data = saved(NOISE, kind)
    function(data)
    with refused("damaged-picture"):
        function(data[: len(data) * 3 // 4])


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
