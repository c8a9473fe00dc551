"""Finds the cards in a picture: one network proposes corner indices, and another reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import atan2, dist, exp, log2
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Final, TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from paigow.cards import JOKER, NAMES
from vision.crops import JOKER_RANK, STRIDE, USUAL_HEIGHT, Place, cut
from vision.indices import Index, each_once

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Floats: TypeAlias = NDArray[np.float32]

WEIGHTS: Final = Path(__file__).parent / "weights"
LONG_SIDES: Final = (1024, 640, 400, 256)
LARGEST_SIDE: Final = 2048
MOST_PLACES: Final = 300  # bounds the time that any picture can take
PROPOSED: Final = 0.25  # the detector's score for a place to be looked at
CLEAR: Final = 0.45  # and for a reading there to be sure
SHOWN: Final = 0.5  # the classifier's mean chance for a card to be named
SURE: Final = 0.97  # and for it to be sure,
AGREED: Final = 0.9  # so long as no view puts it under this
SMALLEST: Final = 0.4  # of the usual height: anything less is print or court art
# Each place is read through these small moves (see Place.moved). A doubtful reading wavers.
VIEWS: Final = (
    (0, 0, 0, 0),
    (0.04, 0.03, 0.08, 0.07),
    (-0.04, 0.03, -0.06, -0.07),
    (0.04, -0.03, -0.06, 0.07),
    (-0.04, -0.03, 0.08, -0.07),
)


def read_cards(picture: Image.Image) -> list[Index]:
    """Each card once, however many of its corners show."""
    return each_once(find_indices(picture))


def find_indices(picture: Image.Image) -> list[Index]:
    """Every corner index in an RGB picture, the likeliest first."""
    proposals = sorted(_propose(picture), reverse=True)[: 4 * MOST_PLACES]
    proposals = [proposals[n] for n in _apart([place for _, place in proposals], 0.2)]
    if not proposals:
        return []
    scores, places = zip(*proposals[:MOST_PLACES], strict=True)
    classifier = _Classifier(picture)
    for _ in range(2):
        chances, moves = classifier.look(places)
        places = tuple(p.moved(*move) for p, move in zip(places, moves.tolist(), strict=True))
    found = []
    for score, place, first_look in zip(scores, places, chances, strict=True):
        if first_look.max() > SHOWN / 2:
            views, _ = classifier.look([place.moved(*view) for view in VIEWS])
            found.append(_judge(place, score, views))
    found = sorted((i for i in found if i.chance > SHOWN), key=lambda i: (-i.sure, -i.chance))
    found = [found[n] for n in _apart(found, 0.4)]
    usual = median([i.height for i in found if i.sure] or [0])
    return list(_doubting_lone_jokers([i for i in found if i.height > SMALLEST * usual]))


def _judge(place: Place, score: float, views: Floats) -> Index:
    card = int(views.mean(axis=0).argmax())
    chance = float(views[:, card].mean())
    sure = score > CLEAR and chance > SURE and float(views[:, card].min()) > AGREED
    angle = float(np.degrees(place.angle)) % 360
    return Index(NAMES[card], sure, place.x, place.y, place.height, angle, chance)


def _doubting_lone_jokers(found: list[Index]) -> Iterator[Index]:
    """Print and cloth can pass for a joker, which has no suit to confirm it. A real one lies in a
    hand, so it is sure only beside another card that is."""
    plain = [i for i in found if i.sure and i.card != NAMES[JOKER]]
    for index in found:
        lone = index.card == NAMES[JOKER] and not any(_side_by_side(index, i) for i in plain)
        yield replace(index, sure=False) if lone else index


def _side_by_side(one: Index, other: Index) -> bool:
    near = dist((one.x, one.y), (other.x, other.y)) < 5 * other.height
    turn = (one.angle - other.angle) % 180
    return near and min(turn, 180 - turn) < 35 and 0.6 < one.height / other.height < 2.5


def _apart(places: Sequence[Place | Index], heights: float) -> list[int]:
    """The numbers of those that lie so many heights clear of every earlier one that is kept."""
    kept: dict[int, tuple[float, float]] = {}
    for number, place in enumerate(places):
        centre, reach = (place.x, place.y), heights * place.height
        if all(dist(centre, other) > reach for other in kept.values()):
            kept[number] = centre
    return list(kept)


def _propose(picture: Image.Image) -> Iterator[tuple[float, Place]]:
    """The detector's peaks and their scores, with the picture at several sizes."""
    longest = max(picture.size)
    whole = [min(longest, LARGEST_SIDE)] if longest > 1.25 * LONG_SIDES[0] else []
    for side in (*whole, *LONG_SIDES):
        scale = side / longest
        width, height = (max(1, round(length * scale)) for length in picture.size)
        pixels = np.asarray(picture.resize((width, height), Image.Resampling.BILINEAR))
        padding = ((0, -height % (2 * STRIDE)), (0, -width % (2 * STRIDE)), (0, 0))
        (maps,) = _run("detector", np.pad(pixels, padding, mode="edge")[None])
        for score, place in peaks(maps[0], PROPOSED):
            yield score, place.scaled(1 / scale)


def peaks(maps: Floats, least: float) -> Iterator[tuple[float, Place]]:
    """Reads the detector's answer for one picture."""
    heat = (1 + np.tanh(maps[0] / 2)) / 2
    highest_near = sliding_window_view(np.pad(heat, 1), (3, 3)).max(axis=(2, 3))
    for row, column in np.argwhere((heat == highest_near) & (heat > least)).tolist():
        right, down, sine, cosine, size = maps[1:, row, column].tolist()
        x, y = (column + 0.5 + right) * STRIDE, (row + 0.5 + down) * STRIDE
        yield float(heat[row, column]), Place(x, y, USUAL_HEIGHT * exp(size), atan2(sine, cosine))


class _Classifier:
    def __init__(self, picture: Image.Image) -> None:
        # A large index is cut from a smaller copy, since `cut` does not average what it skips.
        self.halved = cache(lambda times: picture.reduce(2**times) if times else picture)

    def look(self, places: Sequence[Place]) -> tuple[Floats, Floats]:
        """For each place, the chance of each of the 53 cards, and the move that would centre it."""
        crops = []
        for place in places:
            times = max(0, int(log2(place.height / USUAL_HEIGHT)))
            crops.append(np.asarray(cut(self.halved(times), place.scaled(0.5**times))))
        ranks, suits, moves = _run("classifier", np.stack(crops))
        plain = (ranks[:, :JOKER_RANK, None] * suits[:, None]).reshape(-1, JOKER)
        return np.column_stack([plain, ranks[:, JOKER_RANK]]), moves.clip(-0.6, 0.6)


def _run(network: str, pixels: NDArray[np.uint8]) -> list[Floats]:
    return list(_session(network).run(None, {"pixels": pixels}))


@cache
def _session(network: str) -> "InferenceSession":
    import onnxruntime  # slow to load, and most processes never read a picture

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the other cores are for the other tables
    options.enable_cpu_mem_arena = False  # or each worker would keep its largest picture's memory
    path = WEIGHTS / f"{network}.onnx"
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
