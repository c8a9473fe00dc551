"""`make train-reader`: draws the scenes, trains both networks and replaces their weights."""

from random import Random

import torch

from vision.crops import CROP
from vision.reader import WEIGHTS
from vision.training.classifier import train_classifier
from vision.training.detector import train_detector
from vision.training.networks import export
from vision.training.scenes import draw_scene
from vision.training.surroundings import SIZE

SEED = 1
SCENES = 10000
DETECTOR_STEPS = 3000
CLASSIFIER_STEPS = 4000


def main() -> None:
    torch.set_num_threads(1)  # the order of sums, and so the weights, would vary with the cores
    print(f"Drawing {SCENES} scenes", flush=True)
    scenes = [draw_scene(Random(f"{SEED} {number}")) for number in range(SCENES)]
    detector = train_detector(scenes, DETECTOR_STEPS, SEED)
    classifier = train_classifier(scenes, detector, CLASSIFIER_STEPS, SEED)
    export(detector, WEIGHTS / "detector.onnx", SIZE, {0: "batch", 1: "rows", 2: "columns"})
    export(classifier, WEIGHTS / "classifier.onnx", CROP, {0: "batch"})


if __name__ == "__main__":
    main()
