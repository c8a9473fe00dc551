"""Draws small pictures of cards, and says where every index in them is."""

from io import BytesIO
from math import atan2, cos, exp, hypot, log, pi, sin
from random import Random
from typing import Final, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from paigow.cards import JOKER, Card
from vision.crops import Place
from vision.faces import Face, Rectangle, draw_face
from vision.training.decks import any_deck
from vision.training.surroundings import SIDE, SIZE, background, photograph

Matrix: TypeAlias = NDArray[np.float64]  # 3×3, from a face's pixels to the scene's

# The share of its rank and of its suit that shows. Between the two, nothing is taught.
READABLE: Final = 0.7
HIDDEN: Final = 0.35


class Label(NamedTuple):
    card: Card
    place: Place
    showing: float


class Scene(NamedTuple):
    jpeg: bytes
    labels: list[Label]
    pips: list[Place]  # boxed as an index would be, if the pip were its suit

    def picture(self) -> Image.Image:
        return Image.open(BytesIO(self.jpeg)).convert("RGB")


def draw_scene(rng: Random) -> Scene:
    vary = rng.uniform
    picture, on_top = background(rng), Image.new("L", SIZE)
    height = exp(vary(log(17), log(70)))
    lean = vary(0, pi)
    tilt = _turn(lean) @ np.diag([1, 1 - 0.4 * rng.random() ** 2, 1]) @ _turn(-lean)
    laid: list[tuple[Card, Face, Matrix]] = []
    for _ in range(rng.choice([0, 1, 1, *[2] * 7, *[3] * 5])):
        deck = any_deck(rng)
        tall = height * vary(0.9, 1.2)
        drawn = min(max(1.3 * tall, 36), 64)
        angle = vary(-pi, pi) if rng.random() < 0.7 else rng.gauss(0, 0.08)
        count, fan = rng.choice([1, 1, 2, 3, 4, 5]), rng.choice([0, vary(0, 0.3)])
        step = (deck.margin[0] + deck.ten_width) / deck.index_height * vary(0.78, 1.7) * tall
        pose = _shift(vary(30, SIDE - 30), vary(30, SIDE - 30)) @ tilt @ _turn(angle)
        pose = pose @ _shift(-step * (count - 1) / 2, 0)
        for _ in range(count):
            card = JOKER if rng.random() < 0.045 else rng.randrange(JOKER)
            face = draw_face(card, deck, round(drawn / deck.index_height), rng)
            left, _, right, top = face.corners[0].rank
            matrix = pose @ np.diag([tall / drawn, tall / drawn, 1])
            matrix = matrix @ _shift(-(left + right) / 2, -top)
            laid.append((card, face, matrix))
            _lay(picture, on_top, face, matrix, len(laid), rng)
            pose = pose @ _shift(step, rng.gauss(0, 0.12) * tall) @ _turn(rng.gauss(fan, 0.04))
    labels, pips = _labelled(laid, np.asarray(on_top))
    return Scene(photograph(picture, height, rng), labels, pips)


def _turn(angle: float) -> Matrix:
    return np.array([[cos(angle), -sin(angle), 0], [sin(angle), cos(angle), 0], [0, 0, 1]])


def _shift(x: float, y: float) -> Matrix:
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])


def _lay(
    picture: Image.Image, on_top: Image.Image, face: Face, matrix: Matrix, number: int, rng: Random
) -> None:
    """Puts a card on the picture, and its number wherever it now lies on top."""
    width, height = face.image.size
    corners = (matrix @ [[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])[:2]
    left, top = corners.min(axis=1).clip(0, SIDE - 1).astype(int).tolist()
    right, bottom = (corners.max(axis=1).clip(0, SIDE - 1).astype(int) + 1).tolist()
    back = (np.linalg.inv(matrix) @ _shift(left, top))[:2].ravel().tolist()
    size = (right - left, bottom - top)
    card = face.image.transform(size, Image.Transform.AFFINE, back, Image.Resampling.BILINEAR)
    shape, depth = card.getchannel("A"), rng.uniform(0, 0.5)
    shadow = shape.point([int(level * depth) for level in range(256)])
    picture.paste((0, 0, 0), (left + rng.randint(-2, 2), top + rng.randint(-2, 2)), shadow)
    picture.paste(card, (left, top), shape)
    on_top.paste(number, (left, top), shape.convert("1", dither=Image.Dither.NONE))


def _labelled(
    laid: list[tuple[Card, Face, Matrix]], on_top: NDArray[np.uint8]
) -> tuple[list[Label], list[Place]]:
    labels, pips = [], []
    for number, (card, face, matrix) in enumerate(laid, 1):
        for rank, suit, upside_down in face.corners:
            box = rank[0], min(rank[1], suit[1]), rank[2], max(rank[3], suit[3])
            place = _place(box, matrix, upside_down)
            if -8 < place.x < SIDE + 8 and -8 < place.y < SIDE + 8:
                showing = min(_showing(part, matrix, on_top, number) for part in (rank, suit))
                labels.append(Label(card, place, showing))
        for pip in face.pips:
            pips.append(_place(pip, matrix, upside_down=False).moved(0, -0.6, 0.8, 0))
    clear = [p for p in pips if min(p[:2]) > 20 and max(p[:2]) < SIDE - 20 and p.height < 90]
    return labels, clear


def _place(box: Rectangle, matrix: Matrix, upside_down: bool) -> Place:
    left, top, right, bottom = box
    x, y, _ = (matrix @ [(left + right) / 2, (top + bottom) / 2, 1]).tolist()
    across, down, _ = (matrix @ [0, bottom - top if upside_down else top - bottom, 0]).tolist()
    return Place(x, y, hypot(across, down), atan2(across, -down))


_GRID: Final = 0.05 + 0.15 * np.mgrid[:7, :7].reshape(2, -1)


def _showing(box: Rectangle, matrix: Matrix, on_top: NDArray[np.uint8], number: int) -> float:
    left, top, right, bottom = box
    points = _GRID * [[right - left], [bottom - top]] + [[left], [top]]
    x, y = np.floor(matrix[:2, :2] @ points + matrix[:2, 2:]).astype(int)
    inside = (x >= 0) & (x < SIDE) & (y >= 0) & (y < SIDE)
    return float((on_top[y[inside], x[inside]] == number).sum() / len(x))
