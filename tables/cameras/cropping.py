"""Cuts a picture down to its cards, so that little of the people at the table is kept."""

from collections.abc import Sequence
from io import BytesIO
from math import ceil, floor
from typing import Final, NamedTuple

from PIL import Image

from vision.indices import Index

MARGIN: Final = 3.5  # around each index, in its own heights: about a card
LONGEST_SIDE: Final = 2560


class Area(NamedTuple):
    """In pixels."""

    left: int
    top: int
    right: int
    bottom: int

    def within(self, outer: "Area") -> list[float]:
        """Its sides as fractions of `outer`."""
        width, height = outer.right - outer.left, outer.bottom - outer.top
        across = [(x - outer.left) / width for x in (self.left, self.right)]
        down = [(y - outer.top) / height for y in (self.top, self.bottom)]
        return [round(side, 4) for side in (across[0], down[0], across[1], down[1])]


def around(indices: Sequence[Index], picture: Image.Image) -> Area:
    return Area(
        max(floor(min(i.x - MARGIN * i.height for i in indices)), 0),
        max(floor(min(i.y - MARGIN * i.height for i in indices)), 0),
        min(ceil(max(i.x + MARGIN * i.height for i in indices)), picture.width),
        min(ceil(max(i.y + MARGIN * i.height for i in indices)), picture.height),
    )


def cropped(picture: Image.Image, area: Area) -> bytes:
    """A JPEG with none of the camera's own notes, such as where it stands."""
    part, jpeg = picture.crop(area), BytesIO()
    part.info.clear()
    part.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    part.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()
