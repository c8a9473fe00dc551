"""Ranks and suits as card makers draw them, from strokes and curves. Each comes as a mask."""

from math import copysign, cos, radians, sin
from random import Random
from typing import Final, TypeAlias

from PIL import Image, ImageDraw, ImageFont

Point: TypeAlias = tuple[float, float]
Line: TypeAlias = list[Point]

SIDE: Final = 96


def trimmed(mask: Image.Image) -> Image.Image:
    return mask.crop(mask.getbbox())


def lettered(text: str, font: ImageFont.FreeTypeFont, thicken: float = 0) -> Image.Image:
    left, top, right, bottom = font.getbbox(text, stroke_width=thicken)
    mask = Image.new("L", (int(right - left) + 4, int(bottom - top) + 4))
    ImageDraw.Draw(mask).text((2 - left, 2 - top), text, 255, font, stroke_width=thicken)
    return trimmed(mask)


def stroked_rank(letter: str, rng: Random, weight: float, slabs: bool) -> Image.Image:
    """One of paigow's rank letters in even strokes, `weight` of its height thick."""
    lines, feet = _strokes(letter, rng)
    if slabs:
        reach = rng.uniform(0.13, 0.22)
        lines += [[(x - reach, y), (x + reach, y)] for x, y in feet]
    width = SIDE * (0.75 if letter == "T" else 0.55)
    thick = round(SIDE * weight * (0.85 if letter == "T" else 1))
    mask = Image.new("L", (2 * SIDE, 2 * SIDE))
    draw = ImageDraw.Draw(mask)
    for line in lines:
        points = [(SIDE / 2 + x * width, SIDE / 2 + y * SIDE) for x, y in line]
        draw.line(points, 255, thick)
        for point in points[1:-1]:
            draw.circle(point, thick / 2 - 0.5, 255)
    return trimmed(mask)


def _strokes(letter: str, rng: Random) -> tuple[list[Line], Line]:
    """A rank's strokes in a unit square, and the ends that may have a slab."""
    vary = rng.uniform
    roundness = vary(0.55, 1)

    def arc(x: float, y: float, wide: float, tall: float, start: float, end: float) -> Line:
        angles = [radians(start + (end - start) * n / 20) for n in range(21)]
        return [(x + wide * bulge(cos(a)), y + tall * bulge(sin(a))) for a in angles]

    def bulge(value: float) -> float:
        return copysign(abs(value) ** roundness, value)

    def maybe(point: Point) -> Line:
        return [point] if rng.random() < 0.5 else []

    bowl = vary(0.28, 0.36)
    match letter:
        case "2":
            head = arc(0.5, 0.26, 0.48, 0.26, vary(160, 195), 385)
            neck = arc(0.5, 0.95, 0.5, 0.33, 255, 180) if rng.random() < 0.5 else []
            return [[*head, *neck, (0, 1), (1, 1), *maybe((1, 0.82))]], []
        case "3" if rng.random() < 0.8:
            belly = arc(0.5, 1 - bowl, 0.5, bowl, -95, vary(140, 195))
            joint = (vary(0.2, 0.45), 1 - 2 * bowl + vary(0, 0.08))
            top = [*maybe((0.07, vary(0.14, 0.26))), (0.07, 0), (vary(0.82, 0.97), 0)]
            return [[*top, joint, *belly]], []
        case "3":
            head = arc(0.48, 0.23, 0.45, 0.23, vary(185, 215), 460)
            return [head, arc(0.5, 0.73, 0.5, 0.27, -100, vary(145, 175))], []
        case "4":
            stem, bar = vary(0.68, 0.8), vary(0.64, 0.75)
            return [[(stem, 1), (stem, 0), (-0.05, bar), (1.05, bar)]], [(stem, 1)]
        case "5":
            belly = arc(0.5, 1 - bowl, 0.5, bowl, -150, vary(140, 185))
            return [[*maybe((0.92, 0.1)), (0.92, 0), (vary(0.05, 0.2), 0), *belly]], []
        case "6" | "9":
            hook = arc(0.5, 0.3, 0.5, 0.3, 180, vary(295, 340))
            back = [(0, 1 - bowl), *hook] if rng.random() < 0.8 else [(0.04, 0.58), (0.65, 0)]
            six = [arc(0.5, 1 - bowl, 0.5, bowl, 0, 380), back]
            return six if letter == "6" else [[(1 - x, 1 - y) for x, y in s] for s in six], []
        case "7":
            foot = vary(0.25, 0.45)
            bend = maybe((foot + 0.17, 0.5))
            return [[*maybe((0, 0.2)), (0, 0), (1, 0), *bend, (foot, 1.04)]], maybe((foot, 1))
        case "8":
            waist = vary(0.22, 0.25)
            head = arc(0.5, waist, vary(0.4, 0.48), waist, 0, 380)
            return [head, arc(0.5, 0.5 + waist, 0.5, 0.5 - waist, 0, 380)], []
        case "T":
            wide = vary(0.25, 0.33)
            bar_line = [(0, 1.05), (0, -0.05), *(maybe((-0.15, 0.12)) if bowl > 0.32 else [])]
            return [bar_line, arc(1 - wide, 0.5, wide, 0.5, 0, 380)], []
        case "J":
            hook = arc(0.42, 0.74, 0.42, 0.26, 0, vary(160, 200))
            return [[(0.84, 0), *hook]], [(0.84, 0), (vary(0.65, 0.84), 0)]
        case "Q":
            low = vary(0.88, 1)
            tails: list[Line] = [
                [(vary(0.35, 0.6), vary(0.6, 0.75)), (1.1, 1.05)],
                [(0.5, low), (0.7, low + 0.14), (1.05, low + 0.14)],
                [(-0.1, 0.72), (0.35, 0.66), (0.65, 0.8), (0.9, 1), (1.15, 0.98)],
            ]
            return [arc(0.5, low / 2, 0.5, low / 2, 0, 380), rng.choice(tails)], []
        case "K":
            fork = vary(0.52, 0.68)
            arm, leg = [(0.9, 0), (0.1, fork)], [(0.38, fork * 0.66), (0.95, 1)]
            return [[(0.1, 0), (0.1, 1)], arm, leg], [(0.1, 0), (0.1, 1), (0.88, 0), (0.92, 1)]
        case _:
            bar = vary(0.62, 0.75)
            across = [(0.5 - bar / 2, bar), (0.5 + bar / 2, bar)]
            return [[(0, 1), (0.5, 0), (1, 1)], across], [(0, 1), (1, 1)]


def curved_suit(suit: int, rng: Random) -> Image.Image:
    """A spade, heart, diamond or club. Each is drawn as its right half, and mirrored."""
    vary = rng.uniform
    mask = Image.new("L", (SIDE, SIDE))
    draw = ImageDraw.Draw(mask)

    def fill(half: Line) -> None:
        whole = half + [(-x, y) for x, y in reversed(half)]
        draw.polygon([((x + 0.5) * SIDE, y * SIDE) for x, y in whole], 255)

    lobe = _curve((0, vary(0.18, 0.32)), (0.08, -0.08), (0.5, -0.08), (0.5, 0.28))
    heart = lobe + _curve((0.5, 0.28), (0.5, 0.52), (vary(0.1, 0.28), vary(0.62, 0.78)), (0, 1))
    stem = _curve((0.025, 0.5), (0.02, 0.8), (0.06, 0.93), (vary(0.11, 0.24), 1))
    if suit == 0:
        tall = vary(0.76, 0.88)
        fill([(x, (1 - y) * tall) for x, y in heart])
        fill(stem)
    elif suit == 1:
        fill(heart)
    elif suit == 2:
        pinch = vary(0, 0.075)
        side = _curve(
            (0, 0), (0.17 - pinch, 0.17 + pinch), (0.33 - pinch, 0.33 + pinch), (0.5, 0.5)
        )
        fill(side + [(x, 1 - y) for x, y in reversed(side)])
    else:
        leaf, low = vary(0.2, 0.245), vary(0.56, 0.64)
        for x, y in (0.5, leaf), (leaf, low), (1 - leaf, low):
            draw.circle((x * SIDE, y * SIDE), leaf * SIDE, 255)
        fill([(0.05, 0.35), (vary(0.05, 0.14), 0.5), (0.2, low), (0, low + 0.04)])
        fill(stem)
    return trimmed(mask)


def _curve(a: Point, b: Point, c: Point, d: Point) -> Line:
    """A cubic Bézier curve."""
    p, q, r, s = (complex(*point) for point in (a, b, c, d))
    steps = [(n / 12, 1 - n / 12) for n in range(13)]
    points = [u**3 * p + 3 * u * u * t * q + 3 * u * t * t * r + t**3 * s for t, u in steps]
    return [(point.real, point.imag) for point in points]
