"""What chance alone would give. Every range is exact, from the distribution itself.

>>> binomial(100, 0.5, 0.05)
Range(low=40, high=60)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Range(NamedTuple):
    """Both ends are included."""

    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low:,} to {self.high:,}" if self.low < self.high else f"{self.low:,}"


def binomial(trials: int, chance: float, risk: float) -> Range:
    """Counts outside this range come up with probability `risk` at most, half on each side."""
    counts = np.arange(trials, dtype=float)
    ratios = (trials - counts) / (counts + 1) * chance / (1 - chance)
    return Range(*_ends(ratios, risk / 2, risk / 2))


def fair_share(own: int, everyone: int, events: int, risk: float) -> Range:
    """How many of `events`, spread at random over `everyone`'s cases, fall on one's `own`.

    This is Fisher's exact test, one-sided: only a count over the range is unusual.
    """
    least = max(0, own + events - everyone)
    counts = np.arange(least, min(own, events), dtype=float)
    ratios = (events - counts) * (own - counts)
    ratios /= (counts + 1) * (everyone - events - own + counts + 1)
    _, high = _ends(ratios, 0, risk)
    return Range(0, least + high)


def _ends(ratios: NDArray[np.float64], below: float, above: float) -> tuple[int, int]:
    """Cuts at most these tails off a distribution, given as each term over the one before."""
    logs = np.concatenate([[0], np.cumsum(np.log(ratios))])
    weights = np.exp(logs - logs.max())
    weights /= weights.sum()
    low = np.searchsorted(np.cumsum(weights), below, side="right")
    cut = np.searchsorted(np.cumsum(weights[::-1]), above, side="right")
    return int(low), len(weights) - 1 - int(cut)
