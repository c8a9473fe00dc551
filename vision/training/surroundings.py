"""What lies under the cards, and what a camera does to them."""

from functools import cache
from io import BytesIO
from random import Random

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from vision.faces import Colour
from vision.training.decks import any_word
from vision.training.fonts import FOR_RANKS, glyph

SIDE = 256
SIZE = (SIDE, SIDE)


def any_colour(rng: Random) -> Colour:
    if rng.random() < 0.4:
        return rng.choice([(240, 238, 232), (20, 20, 22), (200, 30, 40), (20, 100, 65)])
    grey, vivid = rng.randint(0, 255), rng.random()
    red, green, blue = (int(grey + (rng.randint(0, 255) - grey) * vivid) for _ in range(3))
    return red, green, blue


def _noise(rng: Random, across: int, down: int) -> Image.Image:
    cells = Image.frombytes("L", (across, down), rng.randbytes(across * down))
    return cells.resize(SIZE, Image.Resampling.BICUBIC)


def background(rng: Random) -> Image.Image:
    """Cloth, grain or blotches, often with clutter, chips and print."""
    picture = Image.new("RGB", SIZE, any_colour(rng))
    for _ in range(rng.randint(1, 3)):
        across = rng.choice([3, 6, 12, 24, 48, 96, 160])
        mask = _noise(rng, across, across if rng.random() < 0.7 else rng.randint(2, 10))
        gain, floor = rng.choice([(0.25, 0), (1, 0), (1, 60), (6, 140)])
        levels = np.clip((np.arange(256) - floor) * gain, 0, 255).astype(int).tolist()
        picture.paste(any_colour(rng), mask=mask.point(levels))
    if rng.random() < 0.25:
        picture.paste(any_colour(rng), mask=_weave(rng))
    draw = ImageDraw.Draw(picture)
    for _ in range(rng.choice([0, 0, 4, 15, 70])):
        x, y, size = rng.uniform(0, SIDE), rng.uniform(0, SIDE), 3 + 45 * rng.random() ** 3
        points = [(x + rng.gauss(0, size), y + rng.gauss(0, size)) for _ in range(4)]
        match rng.randrange(4):
            case 0:
                draw.polygon(points, any_colour(rng))
            case 1:
                draw.line(points, any_colour(rng), rng.randint(1, 5))
            case 2:
                draw.circle((x, y), size / 2, any_colour(rng), any_colour(rng), 2)
            case _:
                _chip(draw, x, y, size + 8, rng)
    for _ in range(rng.choice([0, 0, 1, 2])):
        _print(picture, rng)
    return picture


def _weave(rng: Random) -> Image.Image:
    """Rows of dashes or dots, as in cloth."""
    down, across = np.ogrid[:SIDE, :SIDE]
    waves = np.ones(SIZE)
    for period in rng.uniform(3, 10), rng.uniform(5, 45):
        angle = rng.uniform(0, np.pi)
        waves *= 1 + np.sin((across * np.cos(angle) + down * np.sin(angle)) * 2 * np.pi / period)
    return Image.fromarray((waves * 63).astype(np.uint8))


def _chip(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, rng: Random) -> None:
    box, spots = (x - radius, y - radius, x + radius, y + radius), any_colour(rng)
    draw.ellipse(box, any_colour(rng))
    for start in range(rng.randrange(60), 360, 60):
        draw.arc(box, start, start + 22, spots, round(radius / 4))
    draw.circle((x, y), radius * 0.55, spots)


def _print(picture: Image.Image, rng: Random) -> None:
    """Lines of text, often on paper. They are easily taken for a joker's corner."""
    name, column = rng.choice(FOR_RANKS), rng.random() < 0.2
    tall = round(5 * 9 ** rng.random())
    block = Image.new("L", (2 * tall if column else rng.randint(70, 200), rng.randint(60, 150)))
    pitch, narrow = round(tall * rng.uniform(1.2, 2.2)), rng.uniform(0.65, 1.1)
    letters = cache(lambda letter: _scaled(glyph(letter, name), tall / 68, narrow))
    for baseline in range(tall + 2, block.height, pitch):
        x = rng.randint(1, tall)
        while x < block.width - tall:
            for mask in map(letters, any_word(rng, 1, 1 if column else 8)):
                block.paste(mask, (x, baseline - mask.height))
                x += mask.width + 1 + tall // 16
            x += tall // 2
    angle = rng.uniform(0, 360)
    sheet = Image.new("L", block.size, 255).rotate(angle, expand=True)
    at = rng.randrange(SIDE) - sheet.width // 2, rng.randrange(SIDE) - sheet.height // 2
    ink = any_colour(rng)
    if rng.random() < 0.6:
        picture.paste((240, 238, 230), at, sheet)
        ink = rng.choice([ink, (25, 25, 25), (25, 25, 25), (190, 30, 45)])
    picture.paste(ink, at, block.rotate(angle, Image.Resampling.BILINEAR, expand=True))


def _scaled(mask: Image.Image, by: float, narrow: float) -> Image.Image:
    size = 1 + int(mask.width * by * narrow), 1 + int(mask.height * by)
    return mask.resize(size, Image.Resampling.BILINEAR)


def photograph(picture: Image.Image, index_height: float, rng: Random) -> bytes:
    """As a JPEG, with poor light and focus. The blur stops short of what a person could read."""
    vary = rng.uniform
    if rng.random() < 0.35:
        shadow = Image.new("L", SIZE)
        corners = [(vary(-100, SIDE + 100), vary(-100, SIDE + 100)) for _ in range(4)]
        ImageDraw.Draw(shadow).polygon(corners, rng.randint(40, 165))
        picture.paste((0, 0, 5), mask=shadow.filter(ImageFilter.BoxBlur(vary(1, 9))))
    light = ImageOps.colorize(_noise(rng, 3, 3), (rng.randint(140, 250),) * 3, "white")
    picture = ImageChops.multiply(picture, light)
    if rng.random() < 0.3:
        strength = vary(0.15, 0.55)
        glare = _noise(rng, 4, 4).point([int(strength * n * n / 255) for n in range(256)])
        picture.paste((255, 252, 245), mask=glare)
    picture = ImageEnhance.Color(picture).enhance(vary(0.6, 1.25))
    gain, haze, warmth = vary(0.55, 1.22), 0.3 * rng.random() ** 2, vary(-0.08, 0.17)
    curve = haze + (1 - haze) * np.linspace(0, 1, 256) ** vary(0.7, 1.4)
    tint = np.array([1 + warmth, vary(0.96, 1.04), 1 - warmth])[:, None]
    picture = picture.point((255 * gain * tint * curve).clip(0, 255).astype(int).ravel().tolist())
    blur = index_height * 0.042 * rng.random() ** 1.5
    if rng.random() < 0.3:  # a small picture, enlarged
        small = round(SIDE * min(1, vary(17, 36) / index_height))
        picture = Image.open(BytesIO(_jpeg(picture.resize((small, small)), rng.randint(65, 95))))
        picture = picture.resize(SIZE, Image.Resampling.BILINEAR)
    else:
        picture = picture.filter(ImageFilter.GaussianBlur((blur * vary(0.5, 1.2), blur)))
    if rng.random() < 0.2:
        picture = picture.filter(ImageFilter.UnsharpMask(vary(1, 3), rng.randint(40, 140), 0))
    grain = Image.frombytes("RGB", SIZE, rng.randbytes(3 * SIDE * SIDE))
    return _jpeg(Image.blend(picture, grain, 0.09 * rng.random() ** 2), rng.randint(45, 95))


def _jpeg(picture: Image.Image, quality: int) -> bytes:
    file = BytesIO()
    picture.save(file, "JPEG", quality=quality)
    return file.getvalue()
