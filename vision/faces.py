"""Draws the face of one card."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Final, NamedTuple, TypeAlias

from PIL import Image, ImageDraw

from paigow.cards import JOKER, NAMES, RANK, SUIT, Card

Colour: TypeAlias = tuple[int, int, int]
Rectangle: TypeAlias = tuple[float, float, float, float]

_SIDES: Final = [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
_SIX: Final = [*_SIDES, (0.0, 0.5), (1.0, 0.5)]
_EIGHT: Final = [*_SIDES, (0.0, 0.33), (1.0, 0.33), (0.0, 0.67), (1.0, 0.67)]
PIPS: Final = {
    2: [(0.5, 0.0), (0.5, 1.0)],
    3: [(0.5, 0.0), (0.5, 0.5), (0.5, 1.0)],
    4: _SIDES,
    5: [*_SIDES, (0.5, 0.5)],
    6: _SIX,
    7: [*_SIX, (0.5, 0.25)],
    8: [*_SIX, (0.5, 0.25), (0.5, 0.75)],
    9: [*_EIGHT, (0.5, 0.5)],
    10: [*_EIGHT, (0.5, 0.17), (0.5, 0.83)],
}


@dataclass(frozen=True)
class Deck:
    """How a deck is printed. Lengths are fractions of a card's height."""

    rank: Callable[[str], Image.Image]  # masks, for a rank letter
    suit: Callable[[int], Image.Image]
    letter: Callable[[str], Image.Image]  # and for any letter
    rank_size: tuple[float, float] = (0.105, 0.16)
    ten_width: float = 0.135
    suit_size: tuple[float, float] = (0.1, 0.11)
    gap: float = 0.02  # between rank and suit
    margin: tuple[float, float] = (0.025, 0.045)
    width: float = 0.715
    panel: tuple[float, float] = (0.18, 0.17)  # from the edges to the pips or the court picture
    pip: float = 0.125
    framed: bool = False
    flourishes: int = 0  # scribbles behind a court figure
    four_corners: bool = False
    joker_word: str = "JOKER"
    paper: Colour = (250, 248, 242)
    black: Colour = (24, 24, 28)
    red: Colour = (200, 24, 36)
    blue: Colour = (36, 66, 140)
    gold: Colour = (232, 184, 54)

    @property
    def index_height(self) -> float:
        return self.rank_size[1] + self.gap + self.suit_size[1]


class Corner(NamedTuple):
    rank: Rectangle
    suit: Rectangle
    upside_down: bool


class Face(NamedTuple):
    image: Image.Image  # RGBA
    corners: list[Corner]
    pips: list[Rectangle]


def draw_face(card: Card, deck: Deck, height: int, rng: Random) -> Face:
    width = round(height * deck.width)
    image = Image.new("RGB", (width, height), deck.paper)
    red = rng.random() < 0.4 if card == JOKER else SUIT[card] in (1, 2)
    ink = deck.red if red else deck.black
    pips = _middle(image, card, deck, ink, rng)
    index, split = _joker_index(deck, height) if card == JOKER else _index(card, deck, height)
    centre = (deck.margin[0] + max(deck.ten_width, deck.rank_size[0]) / 2) * height
    left, top = max(1, round(centre - index.width / 2)), round(deck.margin[1] * height)
    corners = []
    for x in (left, width - left - index.width)[: 1 + deck.four_corners]:
        right, bottom = x + index.width, top + index.height
        image.paste(ink, (x, top), index)
        image.paste(ink, (width - right, height - bottom), index.rotate(180))
        parts = (x, top, right, top + split), (x, top + split, right, bottom)
        rank, suit = ((width - c, height - d, width - a, height - b) for a, b, c, d in parts)
        corners += [Corner(*parts, upside_down=False), Corner(rank, suit, upside_down=True)]
    outline, radius = (0, 0, width - 1, height - 1), height * 0.04
    shade = rng.uniform(0.4, 0.97)
    edge = tuple(int(level * shade) for level in deck.paper)
    ImageDraw.Draw(image).rounded_rectangle(outline, radius, outline=edge, width=1 + height // 250)
    shape = Image.new("L", image.size)
    ImageDraw.Draw(shape).rounded_rectangle(outline, radius, 255)
    image.putalpha(shape)
    return Face(image, corners, pips)


def _sized(mask: Image.Image, width: float, height: float) -> Image.Image:
    return mask.resize((max(1, round(width)), max(1, round(height))), Image.Resampling.BILINEAR)


def _stacked(masks: list[Image.Image], gap: int) -> Image.Image:
    width = max(mask.width for mask in masks)
    stack = Image.new("L", (width, sum(mask.height + gap for mask in masks) - gap))
    top = 0
    for mask in masks:
        stack.paste(mask, ((width - mask.width) // 2, top))
        top += mask.height + gap
    return stack


def _index(card: Card, deck: Deck, height: int) -> tuple[Image.Image, int]:
    """An index's mask, and how far down it the rank ends."""
    letter = NAMES[card][0]
    wide = {"T": deck.ten_width, "J": deck.rank_size[0] * 0.8}.get(letter, deck.rank_size[0])
    rank = _sized(deck.rank(letter), wide * height, deck.rank_size[1] * height)
    narrow = 0.88 if SUIT[card] == 2 else 1
    suit = deck.suit(SUIT[card])
    suit = _sized(suit, deck.suit_size[0] * height * narrow, deck.suit_size[1] * height)
    return _stacked([rank, suit], round(deck.gap * height)), rank.height


def _joker_index(deck: Deck, height: int) -> tuple[Image.Image, int]:
    tall = max(0.055, deck.index_height / 4.4) * height
    letters = [_sized(deck.letter(letter), tall * 0.95, tall) for letter in deck.joker_word]
    word = _stacked(letters, max(1, round(tall * 0.17)))
    return word, word.height // 2


def _middle(
    image: Image.Image, card: Card, deck: Deck, ink: Colour, rng: Random
) -> list[Rectangle]:
    """Draws what lies between the indices, and says where the pips are."""
    left, top = (round(inset * image.height) for inset in deck.panel)
    right, bottom = image.width - left, image.height - top
    size = deck.pip * image.height
    court = card == JOKER or 11 <= RANK[card] <= 13
    if court:
        image.paste(_court(right - left, bottom - top, deck, rng), (left, top))
    if court or deck.framed:
        frame = rng.choice([deck.blue, deck.black])
        ImageDraw.Draw(image).rectangle((left, top, right, bottom), None, frame, int(1 + size / 30))
    if card == JOKER:
        return []
    places = [(0.0, 0.0), (1.0, 1.0)] if court else PIPS.get(RANK[card], [(0.5, 0.5)])
    if len(places) == 1:
        size = min(size * rng.uniform(1, 2.4), right - left)
    pip = _sized(deck.suit(SUIT[card]), size * 0.85, size)
    inset = round(size * 0.1) if court or deck.framed else 0
    pips: list[Rectangle] = []
    for across, down in places:
        x = round(left + inset + across * (right - left - 2 * inset - pip.width))
        y = round(top + inset + down * (bottom - top - 2 * inset - pip.height))
        image.paste(ink, (x, y), pip.rotate(180) if down > 0.5 else pip)
        pips.append((x, y, x + pip.width, y + pip.height))
    return pips


def _court(width: int, height: int, deck: Deck, rng: Random) -> Image.Image:
    """A two-headed figure in a patterned robe."""
    half = Image.new("RGB", (width, (height + 1) // 2), deck.paper)
    draw = ImageDraw.Draw(half)
    inks = [deck.red, deck.blue, deck.gold, deck.black, deck.red, deck.gold, deck.paper]
    thin = 1 + width // 110

    def at(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(x * width, y * half.height) for x, y in points]

    def on_robe() -> tuple[float, float]:
        x = rng.random()
        return x, rng.uniform(0.45 + abs(x - 0.55) / 3, 1.1)

    for _ in range(deck.flourishes):
        x, y = rng.random(), rng.random()
        scribble = at(*((rng.gauss(x, 0.09), rng.gauss(y, 0.09)) for _ in range(4)))
        draw.line(scribble, rng.choice(inks), thin * rng.choice([1, 1, 2, 5]))
    robe = at((0, 1), (0, 0.7), (0.4, 0.48), (0.75, 0.48), (1, 0.62), (1, 1))
    draw.polygon(robe, rng.choice(inks[:2]))
    for _ in range(9):
        draw.polygon(at(on_robe(), on_robe(), on_robe()), rng.choice(inks), deck.black)
    for _ in range(5):
        (x, y), (u, v) = band = at(on_robe(), on_robe())
        draw.line(band, rng.choice(inks), 2 + width // 12)
        dots = rng.choice(inks)
        for n in range(8):
            draw.circle((x + (u - x) * n / 7, y + (v - y) * n / 7), 0.5 + width / 60, dots)
    draw.rectangle(at((0.42, 0.2), (0.82, 0.5)), rng.choice([deck.gold, deck.paper]))
    for n in range(9):
        hair = at((0.42 + n / 20, 0.2), (0.43 + n / 20, 0.42), (0.39 + n / 20, 0.52))
        draw.line(hair, deck.blue, thin)
    draw.ellipse(at((0.47, 0.14), (0.74, 0.53)), deck.paper, deck.black, thin)
    for x, y in (0.52, 0.31), (0.64, 0.31), (0.58, 0.44):
        draw.line(at((x, y), (x + 0.06, y)), deck.black, thin)
    points = [(0.38 + n * 0.08, 0.02 + n % 2 * 0.09) for n in range(7)]
    draw.polygon(at(*points, (0.78, 0.22), (0.45, 0.22)), rng.choice(inks[:3]), deck.black)
    draw.line(at((0.93, rng.uniform(0.05, 0.3)), (0.91, 0.9)), rng.choice(inks[:4]), 3 * thin)
    whole = Image.new("RGB", (width, height))
    whole.paste(half)
    whole.paste(half.rotate(180), (0, height // 2))
    return whole
