"""What every part of the benchmark gives back."""

from statistics import quantiles
from typing import NamedTuple


class Figure(NamedTuple):
    work: str
    measured: str
    ratio: float
    target: float
    at_least: bool = False
    sound: bool = True  # False if there were errors, which no ratio makes up for

    @property
    def met(self) -> bool:
        within = self.ratio >= self.target if self.at_least else self.ratio <= self.target
        return within and self.sound

    def __str__(self) -> str:
        target = f"{'≥' if self.at_least else '≤'} {self.target:g}×"
        verdict = "met" if self.met else "**missed**"
        return f"| {self.work} | {self.measured} | {self.ratio:.2f}× | {target}, {verdict} |"


HEADING = "| Work | Measured | Ratio | Target |\n|---|---|--:|---|"


def ms(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms"


def p99(times: list[float]) -> float:
    return quantiles(times, n=100, method="inclusive")[98]
