"""What the two networks take and give. Reading and training must agree on all of it."""

from math import cos, exp, sin
from typing import Final, NamedTuple, Self

from PIL import Image

# The detector answers for each cell of this many pixels, with heights relative to USUAL_HEIGHT.
STRIDE: Final = 8
USUAL_HEIGHT: Final = 36

CROP: Final = (40, 56)
INDEX_IN_CROP: Final = 44  # pixels tall

# The classifier's ranks are paigow's thirteen, and then these.
JOKER_RANK: Final = 13
NOTHING: Final = 14


class Place(NamedTuple):
    """Where an index may be. `angle` is in radians, clockwise from upright."""

    x: float
    y: float
    height: float
    angle: float

    def moved(self, right: float, down: float, grow: float, turn: float) -> Self:
        """Moved by so many of its own heights, grown by a logarithm, and turned."""
        c, s = cos(self.angle) * self.height, sin(self.angle) * self.height
        x, y = self.x + right * c - down * s, self.y + right * s + down * c
        return type(self)(x, y, self.height * exp(grow), self.angle + turn)

    def scaled(self, by: float) -> Self:
        return type(self)(self.x * by, self.y * by, self.height * by, self.angle)


def cut(picture: Image.Image, place: Place, stretch: float = 1, slant: float = 0) -> Image.Image:
    """The classifier's upright view of a place."""
    step = place.height / INDEX_IN_CROP
    c, s = cos(place.angle) * step, sin(place.angle) * step
    a, d = (c - s * slant) * stretch, (s + c * slant) * stretch
    across, down = CROP[0] / 2, CROP[1] / 2
    matrix = (a, -s, place.x - a * across + s * down, d, c, place.y - d * across - c * down)
    return picture.transform(CROP, Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR)
