"""Teaches the classifier to read an index, to centre it, and to know what is not one."""

from math import cos, dist, pi, sin
from random import Random
from typing import TypeAlias

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from paigow.cards import JOKER
from vision.crops import NOTHING, Place, cut
from vision.reader import peaks
from vision.training.fitting import fit
from vision.training.networks import Classifier, Detector
from vision.training.scenes import HIDDEN, READABLE, Scene

Decoy: TypeAlias = tuple[Image.Image, Place]

INDICES, DECOYS = 96, 32  # in a batch
NO_SUIT = -100  # what cross_entropy ignores
MINED = 4000  # scenes searched for the detector's false alarms


def train_classifier(scenes: list[Scene], detector: Detector, steps: int, seed: int) -> Classifier:
    rng = Random(seed)
    torch.manual_seed(seed)
    pictures = [scene.picture() for scene in scenes]
    readable = [
        (picture, label)
        for picture, scene in zip(pictures, scenes, strict=True)
        for label in scene.labels
        if label.showing >= READABLE
    ]
    decoys = _decoys(scenes, pictures, detector, rng)
    network = Classifier()

    def view(picture: Image.Image, place: Place) -> NDArray[np.uint8]:
        stretch, slant = rng.uniform(0.87, 1.15), rng.gauss(0, 0.05)
        return np.asarray(cut(picture, place, stretch, slant))

    def loss_of_a_batch() -> Tensor:
        crops, ranks, suits, moves = [], [], [], []
        for picture, (card, place, _) in rng.sample(readable, INDICES):
            askew, move = _jittered(place, rng.choice([0.4, 0.4, 1]), rng)
            crops.append(view(picture, askew))
            ranks.append(card // 4)
            suits.append(NO_SUIT if card == JOKER else card % 4)
            moves.append(move)
        for _ in range(DECOYS):
            picture, place = rng.choice(rng.choice(decoys))
            crops.append(view(picture, _jittered(place, 0.4, rng)[0]))
        rank, suit, move = network(_relit(torch.from_numpy(np.stack(crops))))
        return (
            F.cross_entropy(rank, torch.tensor(ranks + [NOTHING] * DECOYS), label_smoothing=0.005)
            + F.cross_entropy(suit[:INDICES], torch.tensor(suits), label_smoothing=0.005)
            + 4 * F.smooth_l1_loss(move[:INDICES], torch.tensor(moves), beta=0.03)
        )

    fit(network, loss_of_a_batch, steps)
    return network


def _jittered(place: Place, by: float, rng: Random) -> tuple[Place, list[float]]:
    """A place that is a little off, and the move that brings it back."""
    x, y, grow, turn = (rng.gauss(0, by * spread) for spread in (0.09, 0.09, 0.16, 0.22))
    off = place.moved(x, y, grow, turn)
    right, down = (place.x - off.x) / off.height, (place.y - off.y) / off.height
    c, s = cos(off.angle), sin(off.angle)
    return off, [right * c + down * s, down * c - right * s, -grow, -turn]


def _relit(crops: Tensor) -> Tensor:
    gains = (1 + 0.04 * torch.randn(len(crops), 1, 1, 3)) * (
        0.6 + torch.rand(len(crops), 1, 1, 1) / 2
    )
    return (crops * gains).clamp_(max=255)


def _decoys(
    scenes: list[Scene], pictures: list[Image.Image], detector: Detector, rng: Random
) -> list[list[Decoy]]:
    """Places that must be read as nothing. Each of these lists is drawn from equally often."""
    alarms: list[Decoy] = []
    pips: list[Decoy] = []
    hidden: list[Decoy] = []
    askew: list[Decoy] = []
    for number, (scene, picture) in enumerate(zip(scenes, pictures, strict=True)):
        if number < MINED:
            with torch.no_grad():
                maps = detector(torch.from_numpy(np.array(picture))[None])[0].numpy()
            alarms += [(picture, p) for _, p in peaks(maps, 0.1) if _clear(p, scene)]
        pips += [(picture, p) for p in scene.pips[:4] if _clear(p, scene)]
        for _, place, showing in scene.labels:
            if showing >= READABLE:
                askew.append((picture, place.moved(0, 0, 0, rng.choice([pi, pi, pi / 2, -pi / 2]))))
                slid = place.moved(rng.gauss(0, 0.3), rng.choice([-0.55, 0.55]), 0, 0)
                askew += [(picture, slid)] * _clear(slid, scene)
            elif 0 < showing < HIDDEN and _clear(place, scene):
                hidden.append((picture, place))
    return [alarms, alarms, alarms, pips, hidden, askew]


def _clear(place: Place, scene: Scene) -> bool:
    """Whether it is away from every index that might be read."""
    others = (label.place for label in scene.labels if label.showing >= HIDDEN)
    return all(dist(place[:2], other[:2]) > 0.4 * other.height for other in others)
