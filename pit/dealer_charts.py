"""The charts on the dealer pages."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from statistics import median
from typing import Final

from casino.charts import Bar, bar_chart
from paigow.documents import Json
from paigow.money import dollars
from pit import dealers
from pit.tallies import Tally

_WHOLE_WIDTH: Final = 960
_HALF_WIDTH: Final = 480
_percent: Final = "{:.1%}".format


def mis_set_rates(checks: Iterable[tuple[str, dealers.ChanceCheck]]) -> Json:
    """Each check comes with its dealer's name."""
    bars = [
        Bar(name, check.share, None if check.too_few else (0, check.expected.high / check.sample))
        for name, check in checks
    ]
    return bar_chart("Mis-set rate by dealer", bars, _percent, _WHOLE_WIDTH)


def of_one(tally: Tally) -> dict[str, Json]:
    def by_day(title: str, values: Mapping[date, float], show: Callable[[float], str]) -> Json:
        bars = [Bar(f"{day:%b} {day.day}", values.get(day, 0)) for day in sorted(tally.days)]
        return bar_chart(title, bars, show, _HALF_WIDTH)

    missed = {day: tally.missed_on[day] / hands for day, hands in tally.checked_on.items()}
    pace = {day: median(gaps) for day, gaps in tally.gaps.items()}
    *totals, _ = dealers.dice_checks(tally)
    dice = [
        Bar(str(total), check.count, None if check.too_few else check.expected)
        for total, check in zip(sorted(dealers.THREE_DICE), totals, strict=True)
    ]
    paid = tally.mispaid_cents_on
    return {
        "missed": by_day("Mis-set rate by day", missed, _percent),
        "paid": by_day("Net overpayment by day", paid, lambda cents: dollars(round(cents))),
        "pace": by_day("Seconds a round, by day", pace, "{:.0f}".format),
        "dice": bar_chart("Dice totals", dice, width=_HALF_WIDTH),
    }
