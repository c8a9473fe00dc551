"""The demo's stand-in for a camera: it deals a round, and draws it for the real reader."""

from random import Random
from typing import Final

from django.conf import settings
from PIL import Image

from paigow.deal import HOUSE
from paigow.documents import Json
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
    dealt = hands_dealt(felt)
    hands = {_name(seat): (hand["low"], hand["high"]) for seat, hand in dealt.items()}
    picture, boxes = draw_table(hands, felt.opening.number)
    marked = {seat: boxes[_name(seat)] for seat in dealt}
    return picture, View.read({"width": picture.width, "height": picture.height, "boxes": marked})


def hands_dealt(felt: Felt) -> dict[int, Json]:
    """The `low` and `high` cards at each position in play. The reader is never told them."""
    rng = Random(felt.round_id)
    dealt = [
        set_hand(rng, pile, felt.rules, MIS_SETS if seat == HOUSE else 0) if pile else {}
        for seat, pile in enumerate(deal(rng, felt.rules))
    ]
    return {pile.seat: dealt[pile.seat] for pile in (felt.bank, *felt.live)}


def _name(seat: int) -> str:
    return "bank" if seat == HOUSE else str(seat)
