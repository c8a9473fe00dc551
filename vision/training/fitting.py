"""Fits either network: Muon for its layers, and AdamW for the rest."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

MUON_RATE, ADAM_RATE = 0.008, 0.005
MOMENTUM, DECAY = 0.95, 0.08
WARM_UP = 40  # steps


def fit(network: nn.Module, loss_of_a_batch: Callable[[], Tensor], steps: int) -> None:
    named = list(network.named_parameters())
    matrices = [(w, torch.zeros_like(w)) for name, w in named if name.endswith("matrix")]
    others = [w for name, w in named if not name.endswith("matrix")]
    adam = torch.optim.AdamW(others, weight_decay=0)
    total = 0.0
    for step in range(1, steps + 1):
        pace = min(step / WARM_UP, 1 - (step - 1) / steps)
        loss = loss_of_a_batch()
        network.zero_grad()
        loss.backward()
        adam.param_groups[0]["lr"] = ADAM_RATE * pace
        adam.step()
        with torch.no_grad():
            for weights, momentum in matrices:
                _muon_step(weights, momentum, MUON_RATE * pace)
        total += loss.item()
        if step % 100 == 0:
            print(f"{type(network).__name__} {step} of {steps}: loss {total / 100:.3f}", flush=True)
            total = 0
    network.eval()


def _muon_step(weights: Tensor, momentum: Tensor, rate: float) -> None:
    """PyTorch's own Muon works in bfloat16, which is ten times slower on most processors."""
    momentum.lerp_(weights.grad, 1 - MOMENTUM)
    direction = _orthogonal(weights.grad.lerp(momentum, MOMENTUM))
    # Scaled to the size of AdamW's steps, so that one rate suits every layer.
    weights.mul_(1 - rate * DECAY).sub_(direction, alpha=rate * 0.2 * max(weights.shape) ** 0.5)


def _orthogonal(wide: Tensor) -> Tensor:
    """Brings a matrix's singular values near 1, by five Newton-Schulz steps."""
    x = wide / wide.norm().clamp(min=1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x
