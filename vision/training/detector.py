"""Teaches the detector where indices are."""

from math import cos, log, pi, sin
from random import Random

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional as F

from vision.crops import STRIDE, USUAL_HEIGHT, Place
from vision.training.fitting import fit
from vision.training.networks import Detector
from vision.training.scenes import HIDDEN, READABLE, Scene
from vision.training.surroundings import SIDE

BATCH = 8
CELLS = SIDE // STRIDE
ROWS, COLUMNS = np.mgrid[:CELLS, :CELLS]


def train_detector(scenes: list[Scene], steps: int, seed: int) -> Detector:
    rng = Random(seed)
    torch.manual_seed(seed)
    network = Detector()

    def loss_of_a_batch() -> Tensor:
        samples = [_sample(scene, rng.randrange(4)) for scene in rng.sample(scenes, BATCH)]
        pixels, targets = (torch.stack(part) for part in zip(*samples, strict=True))
        return _loss(network(pixels), targets)

    fit(network, loss_of_a_batch, steps)
    return network


def _sample(scene: Scene, quarter_turns: int) -> tuple[Tensor, Tensor]:
    """A scene and its maps: centres, the weight of a false alarm, where to measure, and what."""
    picture = scene.picture().rotate(-90 * quarter_turns, Image.Resampling.NEAREST)
    maps = np.zeros((8, CELLS, CELLS), np.float32)
    maps[1] = 1
    for _, place, showing in scene.labels:
        if showing < HIDDEN:
            continue
        for _ in range(quarter_turns):
            place = Place(SIDE - place.y, place.x, place.height, place.angle + pi / 2)
        right, down = place.x / STRIDE - COLUMNS - 0.5, place.y / STRIDE - ROWS - 0.5
        squared = right**2 + down**2
        spread = max(0.7, place.height / STRIDE / 6)
        maps[1] *= (1 - np.exp(-squared / 2 / spread**2)) ** 4
        if showing >= READABLE:
            maps[0].flat[squared.argmin()] = 1
            near = squared < 1.3
            maps[2, near], maps[3, near], maps[4, near] = 1, right[near], down[near]
            size = log(place.height / USUAL_HEIGHT)
            maps[5:, near] = [[sin(place.angle)], [cos(place.angle)], [size]]
    return torch.from_numpy(np.array(picture)), torch.from_numpy(maps)


def _loss(answer: Tensor, maps: Tensor) -> Tensor:
    """Focal loss on the centres, and absolute error on the measures near them."""
    logit, centre, alarm, near = answer[:, 0], maps[:, 0], maps[:, 1], maps[:, 2]
    heat = logit.sigmoid()
    missed = -centre * (1 - heat) ** 2 * F.logsigmoid(logit)
    false = -(1 - centre) * alarm * heat**2 * F.logsigmoid(-logit)
    error = (answer[:, 1:] - maps[:, 3:]).abs() * torch.tensor([0.4, 0.4, 1, 1, 1])[:, None, None]
    finding = (missed + false).sum() / centre.sum().clamp(min=1)
    return finding + (error.sum(1) * near).sum() / near.sum().clamp(min=1)
