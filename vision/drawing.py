"""Drawn pictures of a felt, for the demo, the tests and the benchmark. A seed fixes each one."""

from collections.abc import Mapping
from functools import cache
from random import Random
from typing import Final, cast

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from paigow.cards import parse
from vision.faces import Deck, draw_face
from vision.glyphs import curved_suit, lettered, stroked_rank
from vision.hands import Box, Boxes

# The table is laid out in pixels, for indices 40 tall, and scaled from there.
TABLE: Final = (1920, 1080)
CLOSE_UP: Final = (1280, 720)
FELT: Final = (18, 104, 72)
PRINT: Final = (214, 196, 132)


def _box(x: float, y: float, width: float) -> Box:
    across, down = TABLE
    edges = (x - width / 2) / across, y / down, (x + width / 2) / across, (y + 166) / down
    return [round(edge, 4) for edge in edges]


def _seat(number: int) -> dict[str, Box]:
    x, y = 960 + (number - 4) * 268, 620 - 30 * (number - 4) ** 2
    return {"low": _box(x, y, 170), "high": _box(x, y + 176, 258)}


BOXES: Final[Boxes] = {
    "bank": {"low": _box(820, 110, 170), "high": _box(1056, 110, 258)},
    **{str(number): _seat(number) for number in range(1, 8)},
}


def draw_table(
    hands: Mapping[str, tuple[str, str]], seed: int, index_height: int = 40
) -> tuple[Image.Image, Boxes]:
    """A table from above, and its boxes. `hands` has low and high cards for "bank", "1" to "7"."""
    rng = Random(seed)
    picture = _printed_felt(index_height / 40).copy()
    deck = _deck(rng)
    for position, rows in hands.items():
        for row, cards in zip(("low", "high"), rows, strict=True):
            left, top, right, bottom = BOXES[position][row]
            centre = (left + right) / 2 * picture.width, (top + bottom) / 2 * picture.height
            _spread(picture, cards, centre, index_height, deck, rng)
    return picture, BOXES


def draw_hand(low: str, high: str, seed: int) -> Image.Image:
    """One hand from close by, with its low cards above its high cards."""
    rng = Random(seed)
    picture = _felt(CLOSE_UP)
    deck = _deck(rng)
    for cards, y in (low, 195), (high, 520):
        _spread(picture, cards, (640 + rng.uniform(-60, 60), y), 76, deck, rng)
    return picture


def _font(size: float) -> ImageFont.FreeTypeFont:
    return cast(ImageFont.FreeTypeFont, ImageFont.load_default(size))  # built into Pillow


def _deck(rng: Random) -> Deck:
    style, weight = rng.random(), rng.uniform(0.14, 0.18)
    return Deck(
        rank=cache(lambda letter: stroked_rank(letter, Random(style), weight, slabs=True)),
        suit=cache(lambda suit: curved_suit(suit, Random(style))),
        letter=cache(lambda letter: lettered(letter, _font(64), 2)),
    )


def _felt(size: tuple[int, int]) -> Image.Image:
    """Cloth under a lamp."""
    down, across = np.ogrid[-1 : 1 : size[1] * 1j, -1 : 1 : size[0] * 1j]  # type: ignore[misc]
    weave = np.random.default_rng(0).normal(0, 0.02, size[::-1])
    light = 1.1 - 0.22 * across**2 - 0.16 * down**2 + weave
    return Image.fromarray((light[..., None] * FELT).astype(np.uint8))


@cache
def _printed_felt(scale: float) -> Image.Image:
    width, height = (round(length * scale) for length in TABLE)
    picture = _felt((width, height))
    ink = Image.new("L", (2 * width, 2 * height))  # halved at the end, for smooth lines
    draw, unit = ImageDraw.Draw(ink), 2 * scale

    def write(text: str, x: float, y: float, size: int) -> None:
        draw.text((x * ink.width, y * ink.height), text, 220, _font(size * unit), anchor="mm")

    for position, rows in BOXES.items():
        for row, (left, top, right, bottom) in rows.items():
            box = left * ink.width, top * ink.height, right * ink.width, bottom * ink.height
            draw.rounded_rectangle(box, 12 * unit, outline=170, width=round(2 * unit))
            write(row.upper(), (left + right) / 2, (top + bottom) / 2, 20)
        if position != "bank":
            left, _, right, bottom = rows["high"]
            write(f"SEAT {position}", (left + right) / 2, bottom + 0.03, 26)
    write("BANK", 0.5, 0.07, 26)
    write("P A I   G O W   P O K E R", 0.5, 0.365, 58)
    write("A drawn table, not a photograph", 0.5, 0.43, 26)
    picture.paste(PRINT, mask=ink.reduce(2))
    return picture


def _spread(
    picture: Image.Image,
    cards: str,
    centre: tuple[float, float],
    index_height: int,
    deck: Deck,
    rng: Random,
) -> None:
    """Lays cards in an overlapping row, as unevenly as a dealer would."""
    row = parse(cards)
    for number, card in enumerate(row):
        face = draw_face(card, deck, round(2 * index_height / deck.index_height), rng).image
        padded = Image.new("RGBA", (face.width + 40, face.height + 40))
        padded.paste(face, (20, 20))
        turned = padded.rotate(rng.uniform(-2.5, 2.5), Image.Resampling.BICUBIC).reduce(2)
        along = (number - (len(row) - 1) / 2) * 0.86 + rng.uniform(-0.03, 0.03)
        x = round(centre[0] + along * index_height - turned.width / 2)
        y = round(centre[1] + rng.uniform(-0.1, 0.1) * index_height - turned.height / 2)
        shadow = turned.getchannel("A").filter(ImageFilter.GaussianBlur(3))
        picture.paste((0, 0, 0), (x - 1, y + 2), shadow.point(lambda level: level // 2))
        picture.paste(turned, (x, y), turned)
