"""Bar charts as inline SVG, so that pages need no script. Render one with casino/chart.html."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from paigow.documents import Json

WIDTH, HEIGHT, LEFT, TOP, BOTTOM = 720, 220, 64, 10, 24


class Bar(NamedTuple):
    label: str
    value: float
    expected: tuple[float, float] | None = None  # drawn as a band behind the bar


def bar_chart(
    title: str,
    bars: Sequence[Bar],
    show: Callable[[float], str] = "{:,g}".format,
    width: int = WIDTH,
) -> Json:
    """`show` writes a value, for the axis and for each bar's tip."""
    values = [0, *(value for bar in bars for value in (bar.value, *(bar.expected or ())))]
    step: float = _round_step((max(values) - min(values)) / 4 or 1)
    low: int = math.floor(min(values) / step)
    high: int = max(math.ceil(max(values) / step), 1)

    def y(value: float) -> float:
        return round(TOP + (HEIGHT - TOP - BOTTOM) * (high - value / step) / (high - low), 1)

    slot = (width - LEFT) / max(len(bars), 1)
    thickness = min(slot * 0.6, 56)
    label_every = math.ceil(max((7 * len(bar.label) + 6 for bar in bars), default=1) / slot)

    def box(middle: float, wide: float, one: float, other: float) -> Json:
        size = {"width": round(wide, 1), "height": round(abs(y(one) - y(other)), 1)}
        return {"x": round(middle - wide / 2, 1), "y": y(max(one, other)), **size}

    drawn = []
    for index, bar in enumerate(bars):
        middle, band = LEFT + slot * (index + 0.5), bar.expected
        drawn.append(
            {
                "box": box(middle, thickness, 0, bar.value),
                "band": band and box(middle, min(slot * 0.9, thickness * 1.5), *band),
                "middle": round(middle, 1),
                "label": bar.label if index % label_every == 0 else "",
                "tip": f"{bar.label}: {show(bar.value)}",
                "negative": bar.value < 0,
                "outside": band and not band[0] <= bar.value <= band[1],
            }
        )
    ticks = [{"y": y(n * step), "label": show(n * step)} for n in range(low, high + 1)]
    return {
        "title": title,
        "width": width,
        "height": HEIGHT,
        "left": LEFT,
        "ticks": ticks,
        "bars": drawn,
    }


def _round_step(rough: float) -> float:
    unit = 10.0 ** math.floor(math.log10(rough))
    return next(unit * n for n in (1, 2, 5, 10) if unit * n >= rough)
