"""A camera whose cards a test states, for testing all that comes after the reader."""

from io import BytesIO
from unittest import mock

from PIL import Image

from vision.indices import Index

SIZE = (640, 360)
# A row for each position: its low box, then its high box.
BOXES = {
    seat: {
        "low": [0.3, 0.1 + seat / 10, 0.44, 0.19 + seat / 10],
        "high": [0.45, 0.1 + seat / 10, 0.7, 0.19 + seat / 10],
    }
    for seat in range(8)
}


def a_picture(colour="green", size=SIZE):
    jpeg = BytesIO()
    Image.new("RGB", size, colour).save(jpeg, "JPEG")
    return jpeg.getvalue()


def seeing(hands):
    """Within this, the reader finds these cards in each position's boxes. "As?" is unsure."""
    found = []
    for seat, hand in hands.items():
        for row, cards in hand.items():
            left, top, _, bottom = BOXES[seat][row]
            for number, card in enumerate(cards.split()):
                x, y = SIZE[0] * left + 8 + 10 * number, SIZE[1] * (top + bottom) / 2
                found.append(Index(card[:2], "?" not in card, x, y, height=8, angle=0))
    return mock.patch("vision.reader.find_indices", return_value=found)
