"""The demo's stand-in for a camera: it deals a round, and draws it for the real reader."""

from random import Random
from typing import Final

from django.conf import settings
from PIL import Image

from paigow.deal import HOUSE
from paigow.errors import NotAllowed
from paigow.felt.state import Felt
from paigow.random_rounds import deal, set_hand
from tables.cameras.boxes import View
from vision.drawing import draw_table

MIS_SETS: Final = 0.2  # often enough that a newcomer sees the house-way check


def felt_from_above(felt: Felt) -> tuple[Image.Image, View]:
    """The same picture each time for one round."""
    if not settings.CHUNG_DEMO:
        raise NotAllowed("demo-only", "A drawn felt is only for the demo.")
    rng = Random(felt.round_id)
    dealt = [
        set_hand(rng, pile, felt.rules, MIS_SETS if seat == HOUSE else 0) if pile else {}
        for seat, pile in enumerate(deal(rng, felt.rules))
    ]
    seats = [pile.seat for pile in (felt.bank, *felt.live)]
    hands = {_name(seat): (dealt[seat]["low"], dealt[seat]["high"]) for seat in seats}
    picture, boxes = draw_table(hands, felt.opening.number)
    marked = {seat: boxes[_name(seat)] for seat in seats}
    return picture, View.read({"width": picture.width, "height": picture.height, "boxes": marked})


def _name(seat: int) -> str:
    return "bank" if seat == HOUSE else str(seat)
