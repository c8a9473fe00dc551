"""`BENCH_SCALE=0.05 make bench` tries a benchmark at a twentieth of its size.

The targets are for the full size, so a smaller run shows only that the benchmark works.
"""

import os

SCALE = float(os.environ.get("BENCH_SCALE") or 1)


def scaled(size: int, least: int = 1) -> int:
    """A count of rounds, tables, days or seconds, at this run's scale."""
    return max(round(size * SCALE), least)
