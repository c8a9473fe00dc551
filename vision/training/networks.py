"""The two networks. Each takes bytes: batch, row, column, colour."""

from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from vision.crops import NOTHING


class Layer(nn.Module):
    """A convolution, normalised and rectified. Its weights are a matrix, as Muon needs."""

    def __init__(self, inputs: int, outputs: int, stride: int = 1, size: int = 3) -> None:
        super().__init__()
        self.shape, self.stride, self.padding = (
            (outputs, size, size, inputs),
            stride,
            (size - 1) // 2,
        )
        width = size * size * inputs
        self.matrix = nn.Parameter(torch.randn(outputs, width) / width**0.5)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.matrix.view(self.shape).permute(0, 3, 1, 2)
        return self.norm(F.conv2d(x, kernel, None, self.stride, self.padding)).relu_()


class Detector(nn.Module):
    """For each cell: a logit that an index is centred there, its offset, angle and size."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            Layer(3, 16, 2, 4), Layer(16, 32, 2), Layer(32, 32), Layer(32, 64, 2), Layer(64, 64)
        )
        self.coarse = nn.Sequential(Layer(64, 96, 2), Layer(96, 96), Layer(96, 64))
        self.merged = Layer(64, 64)
        self.head = nn.Conv2d(64, 6, 1)
        self.head.bias.data[0] = -4  # few cells hold an index

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(pixels.float().permute(0, 3, 1, 2) / 64 - 2)
        merged = self.merged(fine + F.interpolate(self.coarse(fine), scale_factor=2.0))
        return self.head(merged)


class Classifier(nn.Module):
    """For a crop: its rank and suit (logits while training, then chances), and a move."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            Layer(3, 32, 2, 4),
            Layer(32, 32),
            Layer(32, 64, 2),
            Layer(64, 64),
            Layer(64, 96, 2),
            Layer(96, 96),
            Layer(96, 128, 2),
        )
        self.dense = Layer(128 * 4 * 3, 192, size=1)
        self.head = nn.Linear(192, NOTHING + 1 + 4 + 4)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = pixels.float()
        x = x - x.mean((1, 2, 3), keepdim=True)
        x = x / (x.square().mean((1, 2, 3), keepdim=True).sqrt() + 4)
        features = self.body(x.permute(0, 3, 1, 2)).flatten(1)[:, :, None, None]
        answer = self.head(self.dense(features).flatten(1))
        rank, suit, move = answer.split([NOTHING + 1, 4, 4], 1)
        return (rank, suit, move) if self.training else (rank.softmax(1), suit.softmax(1), move)


def export(network: nn.Module, path: Path, size: tuple[int, int], free: dict[int, str]) -> None:
    """`size` is a picture's that the network takes, and `free` names the axes that may vary."""
    example = torch.zeros(2, size[1], size[0], 3, dtype=torch.uint8)
    torch.onnx.export(
        network, example, path, input_names=["pixels"], dynamic_axes={"pixels": free}, dynamo=False
    )
